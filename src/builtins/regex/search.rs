//! Running a pattern over a text. A search cannot look up from its work, so one that is not over
//! at once starts again on a thread, which the machine need not wait for.

use super::dialect::translate;
use crate::builtins::arguments::{Argument, Natural};
use crate::builtins::text::{any_text, text_term};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::syntax::TextAs;
use crate::term::{Atom, Cell};
use fancy_regex::{Expr, Regex, RegexBuilder};
use std::ops::Range;
use std::sync::Arc;

const MAX_CACHED: usize = 256;
/// The longest text, and the most backtracking, for a search that has no thread.
const SHORT_TEXT: usize = 1 << 12;
const BRIEF: usize = 20_000;
/// Past this much backtracking for one match, the pattern is taken to have no end.
const ENDLESS: usize = 100_000_000;

/// Where each group of each match is, in bytes.
type Spans = Vec<Option<Range<usize>>>;

pub fn find(machine: &mut Machine, request: Cell) -> Result<[Cell; 3]> {
    let Some(("find", &[pattern, flags, text, start, most])) = machine.parts(request) else {
        return Err(Error::outside("re_request", request));
    };
    let [pattern, flags, text] = [pattern, flags, text]
        .map(|term| any_text(machine, machine.heap.deref(term)).map(String::from));
    let (pattern, flags, text) = (pattern?, flags?, Arc::new(text?));
    let (Natural(skipped), Natural(most)) =
        (Natural::fetch(machine, start)?, Natural::fetch(machine, most)?);
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let from = offsets.nth(skipped).ok_or_else(|| Error::domain("offset", start))?;
    let regex = compiled(machine, &pattern, &flags, BRIEF)?;
    let room = machine.limits.memory() / 128;
    let brief = (text.len() <= SHORT_TEXT).then(|| spans(&regex, &text, from, most, room));
    let found = match brief.flatten() {
        Some(found) => found,
        None => {
            let (regex, text) = (compiled(machine, &pattern, &flags, ENDLESS)?, text.clone());
            let search = move || spans(&regex, &text, from, most, room);
            let found = machine.arithmetic.patience.wait_for(usize::MAX, search);
            machine.check_interrupts()?;
            found?.ok_or_else(|| {
                Error::resource("match_limit")
                    .because("the pattern backtracks too much on this text")
            })?
        }
    };
    if found.len() > room {
        return Err(Error::out_of_memory());
    }
    let name = |(number, name): (usize, Option<&str>)| {
        name.map_or(Cell::size(number), |it| machine.atom(it))
    };
    let names: Vec<_> = regex.capture_names().enumerate().map(name).collect();
    let (matches, rest) = match_terms(machine, &text, found.chunks(names.len()))?;
    Ok([machine.heap.list(names), matches, rest])
}

fn compiled(machine: &mut Machine, pattern: &str, flags: &str, limit: usize) -> Result<Arc<Regex>> {
    let key = format!("{limit} {flags} {pattern}");
    if let Some(regex) = machine.program.patterns.get(&key) {
        return Ok(regex.clone());
    }
    let translated = translate(pattern, flags);
    if translated.contains(r"\g<") {
        machine.warn_not_honoured("a pattern's recursion past 19 levels");
    }
    let built = RegexBuilder::new(&translated).backtrack_limit(limit).build();
    let regex = Arc::new(built.map_err(|error| bad_pattern(machine, pattern, error))?);
    if machine.program.patterns.len() == MAX_CACHED {
        machine.program.patterns.clear();
    }
    machine.program.patterns.insert(key, regex.clone());
    Ok(regex)
}

fn bad_pattern(machine: &mut Machine, pattern: &str, error: fancy_regex::Error) -> Error {
    // Only the pattern as it was written has the right positions.
    let (cause, place) = match (Expr::parse_tree(pattern), error) {
        (Err(fancy_regex::Error::ParseError(at, cause)), _) => {
            let before = pattern[..pattern.floor_char_boundary(at)].chars().count();
            (cause.to_string(), format!("at character {} of", before + 1))
        }
        (_, fancy_regex::Error::ParseError(_, cause)) => (cause.to_string(), "in".into()),
        (_, other) => (other.to_string(), "in".into()),
    };
    let what = machine.atom(&cause);
    Error::formal(machine.term("syntax_error", &[what]))
        .because(format!("{cause}, {place} the pattern `{pattern:.200}`"))
}

/// Gives nothing if there is too much backtracking, and stops early once it has over `room` spans.
fn spans(regex: &Regex, text: &str, mut from: usize, most: usize, room: usize) -> Option<Spans> {
    let mut found = Spans::new();
    for _ in 0..most {
        let Some(groups) = regex.captures_from_pos(text, from).ok()? else { break };
        found.extend(groups.iter().map(|group| Some(group?.range())));
        let whole = groups.get(0)?.range();
        let is_stuck = whole.is_empty() || whole.end == from;
        if found.len() > room || is_stuck && whole.end == text.len() {
            break;
        }
        from = text.ceil_char_boundary(whole.end + usize::from(is_stuck));
    }
    Some(found)
}

/// The list of matches, and the text after the last.
fn match_terms<'a>(
    machine: &mut Machine,
    text: &str,
    matches: impl Iterator<Item = &'a [Option<Range<usize>>]>,
) -> Result<(Cell, Cell)> {
    let (mut terms, mut passed, mut characters) = (Vec::new(), 0, 0);
    let (name, count) = (machine.program.atoms.intern("group"), |part: &str| part.chars().count());
    for groups in matches {
        let used = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let whole = groups[0].clone().unwrap_or_default();
        let mut parts = Vec::new();
        for range in groups[..used].iter().map(|group| group.clone().unwrap_or_default()) {
            let start = match text.get(passed..range.start) {
                Some(between) => characters + count(between),
                None if range.start == 0 => 0,
                None => characters - count(&text[range.start..passed]),
            };
            let part = text.get(range).unwrap_or_default();
            let string = text_term(machine, part, TextAs::String)?;
            parts.push(
                machine.heap.compound(name, &[Cell::size(start), Cell::size(count(part)), string]),
            );
        }
        let before = text.get(passed..whole.start).unwrap_or_default();
        let both = [text_term(machine, before, TextAs::String)?, machine.heap.list(parts)];
        terms.push(machine.heap.compound(Atom::MINUS, &both));
        characters += count(&text[passed..whole.end]);
        passed = whole.end;
    }
    Ok((machine.heap.list(terms), text_term(machine, &text[passed..], TextAs::String)?))
}
