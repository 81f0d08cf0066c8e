//! Places in texts, by bytes and as editors count them.

use crate::syntax::Span;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// Both count from 0. The column is in UTF-16 units, as in editors and browsers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A text whose lines end in `\n`.
pub struct File {
    /// It is relative only for a program that is bundled in the binary.
    pub path: PathBuf,
    pub text: Arc<str>,
    line_starts: Vec<usize>,
}

impl File {
    pub fn new(path: PathBuf, text: Arc<str>) -> File {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        File { line_starts: [0].into_iter().chain(later).collect(), path, text }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position { line: line as u32, column: width(&self.text[self.line_starts[line]..offset]) }
    }

    /// What is past the end of a line or of the text stands for that end.
    pub fn offset(&self, Position { line, column }: Position) -> usize {
        let Some(&start) = self.line_starts.get(line as usize) else { return self.text.len() };
        let mut passed = 0;
        let is_reached = |next: char| {
            passed += next.len_utf16();
            next == '\n' || passed > column as usize
        };
        self.text[start..].find(is_reached).map_or(self.text.len(), |at| start + at)
    }
}

/// In UTF-16 units.
pub fn width(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

#[derive(Clone)]
pub struct Location {
    pub file: Rc<File>,
    pub span: Span,
}

impl Location {
    pub fn text(&self) -> &str {
        &self.file.text[self.span.range()]
    }

    pub fn range(&self) -> [Position; 2] {
        [self.span.start, self.span.end].map(|offset| self.file.position(offset))
    }

    /// Another stretch of the same file.
    pub fn with_span(&self, span: Span) -> Location {
        Location { file: self.file.clone(), span }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_and_never_leave_the_text() {
        let file = File::new(PathBuf::new(), "a\né😀x\n".into());
        let at = |line, column| file.offset(Position { line, column });
        assert_eq!(
            [at(0, 9), at(1, 1), at(1, 2), at(1, 3), at(2, 0), at(7, 7)],
            [1, 4, 4, 8, 10, 10]
        );
        assert_eq!(file.position(8), Position { line: 1, column: 3 });
    }
}
