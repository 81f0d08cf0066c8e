//! How far a stream has come.

/// A place in a stream. Lines count from 1, and all else from 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    pub characters: usize,
    pub line: usize,
    pub column: usize,
    /// Bytes written, or bytes of decoded text read.
    pub bytes: usize,
}

impl Default for Position {
    fn default() -> Position {
        Position { characters: 0, line: 1, column: 0, bytes: 0 }
    }
}

impl Position {
    /// After a jump to `bytes`. What was jumped over is not read, so only the start has a known line.
    pub(super) fn at_byte(self, bytes: usize) -> Position {
        match bytes {
            0 => Position::default(),
            _ if bytes == self.bytes => self,
            _ => Position { bytes, characters: bytes, ..self },
        }
    }

    /// The place after `text`, counted as UTF-8.
    #[inline]
    pub fn after(mut self, text: &str) -> Position {
        self.bytes += text.len();
        for character in text.chars() {
            self.characters += 1;
            self.line += usize::from(character == '\n');
            self.column = match character {
                '\n' | '\r' => 0,
                '\t' => (self.column | 7) + 1,
                '\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
        self
    }
}
