//! A search tree as a picture. It grows from left to right, and time runs from top to bottom.

use super::node::{End, Node};
use crate::sort::LeanSort;
use std::fmt::Write;

/// In pixels. Text is in a font of fixed width, so that its size is known.
const ROW: usize = 23;
const LETTER: usize = 7;
const MARGIN: usize = 16;
const HEADING: usize = 76;
const LONGEST_LABEL: usize = 18;
const LONGEST_TITLE: usize = 100;

const STYLE: &str = "\
text { font: 11.5px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #24292f }
path { fill: none; stroke: #8c959f; stroke-width: 1.2 }
.title { font-weight: bold }
.note { fill: #57606a }
.way { stroke: #1a7f37; stroke-width: 2.2 }
.solution { fill: #1a7f37; stroke: none }
.failure { stroke: #cf222e; stroke-width: 2 }
.barren { fill: #ffcecb; stroke: #cf222e }
.fruitful { fill: #aceebb; stroke: #1a7f37 }
.open { fill: white }";

/// Text that stays text in XML, cut to `most` characters.
fn escaped(text: &str, most: usize) -> String {
    let mut safe = String::new();
    for character in text.chars().take(most - usize::from(text.chars().count() > most)) {
        match character {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            _ if character.is_whitespace() => safe.push(' '),
            _ if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') => {
                safe.push('\u{fffd}')
            }
            _ => safe.push(character),
        }
    }
    safe + if text.chars().count() > most { "…" } else { "" }
}

fn label_of(node: &Node) -> String {
    let Some(last) = &node.last_label else { return node.label.clone() };
    // `x1 = 2 … 5`, and not the name twice.
    let name = node.label.split_inclusive(" = ").next().filter(|name| name.ends_with(" = "));
    format!("{} … {}", node.label, name.and_then(|name| last.strip_prefix(name)).unwrap_or(last))
}

#[derive(Default)]
struct Picture {
    /// The width of each column of branches.
    columns: Vec<usize>,
    rows: usize,
    width: usize,
    shapes: String,
}

impl Picture {
    fn measure(&mut self, node: &Node, depth: usize) {
        for branch in &node.branches {
            self.columns.resize(self.columns.len().max(depth + 1), 0);
            let width = LETTER * label_of(branch).chars().count().min(LONGEST_LABEL) + 22;
            self.columns[depth] = self.columns[depth].max(width);
            self.measure(branch, depth + 1);
        }
    }

    fn y(&self) -> usize {
        HEADING + ROW * self.rows
    }

    /// Draws what follows the point `x` of the next free row.
    fn draw(&mut self, node: &Node, depth: usize, x: usize) {
        let top = self.y();
        if node.branches.is_empty() {
            self.leaf(node, x + 6, top);
            self.rows += 1;
        }
        let mut edges = Vec::new();
        for branch in &node.branches {
            let (y, end) = (self.y(), x + self.columns[depth]);
            let class = if branch.counts.solutions > 0 { r#" class="way""# } else { "" };
            let (label, detail) =
                (escaped(&label_of(branch), LONGEST_LABEL), escaped(&branch.detail, 300));
            let edge = format!(
                r#"<g><title>{detail}</title><path{class} d="M{x} {top}V{y}H{end}"/><text x="{}" y="{}">{label}</text></g>"#,
                x + 7,
                y - 4
            );
            edges.push((branch.counts.solutions > 0, edge));
            self.draw(branch, depth + 1, end);
        }
        // The ways to solutions lie on top.
        edges.lean_sort_by_key(|&(is_way, _)| is_way);
        edges.iter().for_each(|(_, edge)| _ = writeln!(self.shapes, "{edge}"));
    }

    fn leaf(&mut self, node: &Node, x: usize, y: usize) {
        let (mut words, mut length) = (String::new(), 6);
        _ = match node.end {
            End::Failure => writeln!(
                self.shapes,
                r#"<path class="failure" d="M{} {}l8 8m0 -8l-8 8"/>"#,
                x - 4,
                y - 4
            ),
            End::Solution => {
                writeln!(self.shapes, r#"<circle class="solution" cx="{x}" cy="{y}" r="6"/>"#)
            }
            End::Open => {
                words = "stopped here".into();
                writeln!(self.shapes, r#"<path class="open" d="M{} {y}l5 -5l5 5l-5 5z"/>"#, x - 5)
            }
            End::Skipped => {
                words = "the rest skipped: no solution".into();
                writeln!(
                    self.shapes,
                    r#"<path class="barren" d="M{} {}h10v10h-10z"/>"#,
                    x - 5,
                    y - 5
                )
            }
            End::Folded => {
                let [failures, solutions] = node.counts.words();
                let (class, text) = match (node.counts.failures, node.counts.solutions) {
                    (_, 0) => ("barren", failures),
                    (0, _) => ("fruitful", solutions),
                    _ => ("fruitful", format!("{failures}, {solutions}")),
                };
                // Ten times as many leaves make the wedge a step longer.
                let leaves = (node.counts.failures + node.counts.solutions + 1) as f64;
                (words, length) =
                    (text + &node.counts.skipped_words(), 6 + (16.0 * leaves.log10()) as usize);
                writeln!(
                    self.shapes,
                    r#"<path class="{class}" d="M{} {y}L{} {}v14z"/>"#,
                    x - 6,
                    x + length,
                    y - 7
                )
            }
        };
        let start = x + length + 6;
        if !words.is_empty() {
            _ = writeln!(
                self.shapes,
                r#"<text class="note" x="{start}" y="{}">{words}</text>"#,
                y + 4
            );
        }
        self.width = self.width.max(start + LETTER * words.len());
    }
}

pub fn draw(root: &Node, query: &str, summary: &str) -> String {
    let mut picture = Picture::default();
    picture.measure(root, 0);
    picture.draw(root, 0, MARGIN);
    let heading = (query.chars().count().min(LONGEST_TITLE) + 3).max(summary.len());
    let (width, height) = (picture.width.max(MARGIN + LETTER * heading) + MARGIN, picture.y());
    let (query, shapes) = (escaped(query, LONGEST_TITLE), picture.shapes);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>The search for {query}</title>
<style>
{STYLE}
</style>
<rect width="100%" height="100%" fill="white"/>
<text class="title" x="{MARGIN}" y="24">?- {query}</text>
<text class="note" x="{MARGIN}" y="42">{summary}</text>
{shapes}</svg>
"#
    )
}
