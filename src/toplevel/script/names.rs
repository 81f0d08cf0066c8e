//! The names of unbound variables, which differ from run to run, apart from text that only looks
//! like one.

use crate::term::{OrderedMap, Set};

/// The pieces of `text`, each a word and the character after it, with the digits of a word such as
/// `_123` or `_G1`.
fn pieces(text: &str) -> impl Iterator<Item = (&str, &str, Option<&str>)> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    text.split_inclusive(move |character| !is_word(character)).map(move |piece| {
        let word = piece.trim_end_matches(|character| !is_word(character));
        let digits = word.strip_prefix("_G").or(word.strip_prefix('_'));
        let is_number =
            |digits: &&str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        (word, &piece[word.len()..], digits.filter(is_number))
    })
}

/// Renames to `_G1`, `_G2` and so on those words with digits for which `chosen` has a `true`.
fn renamed(text: &str, mut chosen: impl Iterator<Item = bool>) -> String {
    let mut numbers = OrderedMap::default();
    let piece =
        |(word, after, digits): (_, &str, Option<_>)| match digits.and_then(|_| chosen.next()) {
            Some(true) => format!("_G{}{after}", numbers.insert_full(word, ()).0 + 1),
            _ => format!("{word}{after}"),
        };
    pieces(text).map(piece).collect()
}

/// For each word with digits, whether it is the name of one of the `variables` that were written.
fn are_variables(text: &str, variables: &Set<usize>) -> Vec<bool> {
    let is_variable =
        |word: &str| word[1..].parse().is_ok_and(|number| variables.contains(&number));
    pieces(text).filter_map(|(word, _, digits)| digits.map(|_| is_variable(word))).collect()
}

pub fn stable(written: &str, variables: &Set<usize>) -> String {
    renamed(written, are_variables(written, variables).into_iter())
}

/// Whether the texts differ only in the names of variables. Scripts of the first release have a
/// stable name for every word that looks like a variable's.
pub fn agree(expected: &str, written: &str, variables: &Set<usize>) -> bool {
    let chosen = are_variables(written, variables);
    renamed(expected, chosen.iter().copied()) == renamed(written, chosen.into_iter())
        || expected == renamed(written, std::iter::repeat(true))
}
