//! Finding where a value ends, in text that arrives piece by piece.

#[derive(Clone, Copy, Default)]
enum Within {
    #[default]
    Layout,
    /// A number or a constant that is the whole value.
    Word,
    String,
    Escape,
    Slash,
    LineComment,
    BlockComment,
    Star,
}

#[derive(Default)]
pub struct Extent {
    passed: usize,
    depth: usize,
    within: Within,
}

impl Extent {
    /// The length of the first value in `text`, which starts with any text given before.
    pub fn end_in(&mut self, text: &str) -> Option<usize> {
        for (at, byte) in text.bytes().enumerate().skip(self.passed) {
            let is_outermost = self.depth == 0;
            self.within = match (self.within, byte) {
                (Within::Word, b'+' | b'-' | b'.') => Within::Word,
                (Within::Word, _) if byte.is_ascii_alphanumeric() => Within::Word,
                (Within::Word, _) => return Some(text.ceil_char_boundary(at)),
                (Within::String, b'"') if is_outermost => return Some(at + 1),
                (Within::String, b'"') | (Within::LineComment, b'\n') | (Within::Star, b'/') => {
                    Within::Layout
                }
                (Within::String, b'\\') => Within::Escape,
                (Within::String | Within::Escape, _) | (Within::Layout, b'"') => Within::String,
                (Within::Slash, b'/') | (Within::LineComment, _) => Within::LineComment,
                (Within::Slash, b'*') => Within::BlockComment,
                (Within::Slash, _) => return Some(at),
                (Within::BlockComment | Within::Star, b'*') => Within::Star,
                (Within::BlockComment | Within::Star, _) => Within::BlockComment,
                (Within::Layout, b'/') => Within::Slash,
                (Within::Layout, b']' | b'}') if self.depth <= 1 => return Some(at + 1),
                (Within::Layout, b'[' | b'{') => {
                    self.depth += 1;
                    Within::Layout
                }
                (Within::Layout, b']' | b'}') => {
                    self.depth -= 1;
                    Within::Layout
                }
                (Within::Layout, _) if is_outermost && !byte.is_ascii_whitespace() => Within::Word,
                (Within::Layout, _) => Within::Layout,
            };
        }
        self.passed = text.len();
        None
    }
}
