//! Which part of a library an export needs, so that a call of `append/3` does not read all that is
//! said of lists. A section starts at each `%!` comment, and needs those that define a name that it
//! mentions.

use std::collections::BTreeSet;

/// A bit for each section. The first, which has the declarations, is always needed.
pub type Set = u64;

pub struct Sections<'a> {
    /// Where each ends in the text.
    pub ends: Vec<usize>,
    defined: Vec<BTreeSet<&'a str>>,
    mentioned: Vec<BTreeSet<&'a str>>,
}

fn is_in_name(char: char) -> bool {
    char.is_alphanumeric() || char == '_' || char == '$'
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with('%'))
}

/// Whether `text` has a term that is qualified with `module`.
pub fn names_module(text: &str, module: &str) -> bool {
    let qualifier = format!("{module}:");
    code_lines(text)
        .any(|line| line.match_indices(&qualifier).any(|(at, _)| !line[..at].ends_with(is_in_name)))
}

/// The name of the head that a line starts with, unless an operator or a module is in the way.
fn head(line: &str) -> Option<&str> {
    let (name, rest) = line.split_at(line.find(|char| !is_in_name(char))?);
    let is_plain = ["(", " :-", " -->", "."].iter().any(|next| rest.starts_with(next));
    (name.starts_with(char::is_lowercase) && is_plain).then_some(name)
}

impl<'a> Sections<'a> {
    /// One section, unless the text is plain clauses that are reached only through `exports`.
    pub fn of(text: &'a str, exports: &[&str]) -> Sections<'a> {
        Sections::split(text, exports).unwrap_or_else(|| Sections::whole(text))
    }

    pub fn whole(text: &str) -> Sections<'a> {
        Sections { ends: vec![text.len()], defined: Vec::new(), mentioned: Vec::new() }
    }

    fn split(text: &'a str, exports: &[&str]) -> Option<Sections<'a>> {
        let mut ends: Vec<usize> = text.match_indices("\n\n%!").map(|it| it.0 + 2).collect();
        // Neighbours share a bit where there are too few.
        let stride = (ends.len() + 1).div_ceil(Set::BITS as usize - 1);
        ends = ends.into_iter().step_by(stride).chain([text.len()]).collect();
        let (mut defined, mut mentioned) = (Vec::new(), Vec::new());
        for (&start, &end) in [0].iter().chain(&ends).zip(&ends) {
            let (mut heads, mut names) = (BTreeSet::new(), BTreeSet::new());
            let mut is_declaration = false;
            for mut line in code_lines(&text[start..end]) {
                if !(line.is_empty() || line.starts_with(' ')) {
                    is_declaration =
                        [":- module(", ":- meta_predicate"].iter().any(|it| line.starts_with(it));
                    if !is_declaration {
                        let name = head(line)?;
                        heads.insert(name);
                        line = &line[name.len()..];
                    }
                }
                names.extend(line.split(|char| !is_in_name(char)).filter(|_| !is_declaration));
            }
            defined.push(heads);
            mentioned.push(names);
        }
        let is_called = |name: &&str| {
            exports.contains(name) || mentioned.iter().any(|names| names.contains(name))
        };
        let is_closed = defined.iter().flatten().all(is_called)
            && exports.iter().all(|name| defined.iter().any(|heads| heads.contains(name)));
        is_closed.then_some(Sections { ends, defined, mentioned })
    }

    pub fn needed_by(&self, name: &'a str) -> Set {
        let first = self.mentioned.iter().take(1).chain(self.defined.iter().take(1)).flatten();
        let (mut needed, mut pending): (Set, Vec<&str>) =
            (1, first.copied().chain([name]).collect());
        while let Some(name) = pending.pop() {
            for (at, heads) in self.defined.iter().enumerate() {
                if needed >> at & 1 == 0 && heads.contains(name) {
                    needed |= 1 << at;
                    pending.extend(heads.iter().chain(&self.mentioned[at]));
                }
            }
        }
        needed
    }
}
