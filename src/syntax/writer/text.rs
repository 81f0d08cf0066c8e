//! Lists of character codes as text, for `portray_text/1`.

use super::Printer;
use crate::syntax::quoted;
use crate::term::Cell;

/// In characters.
#[derive(Clone, Copy, Debug)]
pub struct CodesAsText {
    /// A shorter list is likelier to be numbers.
    pub shortest: usize,
    /// The middle of a longer one is left out.
    pub longest: usize,
}

impl Printer<'_> {
    /// Writes `list` in back quotes, if it looks like text.
    pub(super) fn codes(&mut self, list: Cell, lengths: CodesAsText) -> bool {
        const ENDING: usize = 5;
        let (items, end) = self.writer.heap.list_items(list);
        let character = |item: &Cell| {
            let found = char::from(u8::try_from(item.as_int()?).ok()?);
            (found.is_ascii_graphic() || " \t\n\r".contains(found)).then_some(found)
        };
        let text: Option<String> = items.iter().map(character).collect();
        let Some(mut text) = text.filter(|it| end == Cell::NIL && it.len() >= lengths.shortest)
        else {
            return false;
        };
        if text.len() > lengths.longest.max(ENDING) {
            text.replace_range(lengths.longest.saturating_sub(ENDING)..text.len() - ENDING, "...");
        }
        self.separate('`');
        quoted::write_quoted(self.out, &text, '`');
        true
    }
}
