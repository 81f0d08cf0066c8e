//! FlatZinc's tokens. They borrow from the text, as files are large.

use std::ops::Range;

use super::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// The greatest magnitude stands for infinity.
    Int(i64),
    Float,
    Text,
    Mark(&'a str),
    End,
}

pub struct Lexer<'a> {
    text: &'a str,
    pub token: Token<'a>,
    pub span: Range<usize>,
    /// Where the token before this one ended.
    last_end: usize,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Result<Lexer<'a>, Fault> {
        let mut lexer = Lexer { text, token: Token::End, span: 0..0, last_end: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    fn skip(&self, from: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        from + self.text.as_bytes()[from..].iter().take_while(|&&byte| is_skipped(byte)).count()
    }

    /// Moves on by one token.
    pub fn advance(&mut self) -> Result<(), Fault> {
        let (text, mut start) = (self.text, self.span.end);
        self.last_end = start;
        let (token, end) = loop {
            start = self.skip(start, |byte| byte.is_ascii_whitespace());
            let mark = |length| (Token::Mark(&text[start..start + length]), start + length);
            let unclosed = |what| Fault::at(&(start..start + 1), format!("this {what} has no end"));
            match text.as_bytes()[start..] {
                [] => break (Token::End, start),
                [b'%', ..] => start = self.skip(start, |byte| byte != b'\n'),
                [b'/', b'*', ..] => {
                    start += 4 + text[start + 2..].find("*/").ok_or_else(|| unclosed("comment"))?
                }
                [b':', b':', ..] | [b'.', b'.', ..] => break mark(2),
                [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9' | b'i', ..] => {
                    break self.number(start)?;
                }
                [b'"', ..] => break (Token::Text, self.closing(start).ok_or(unclosed("string"))?),
                [b'\'', ..] => {
                    let end = self.closing(start).ok_or(unclosed("name"))?;
                    break (Token::Word(&text[start..end]), end);
                }
                [first, ..] if is_in_word(first) => {
                    let end = self.skip(start, is_in_word);
                    break (Token::Word(&text[start..end]), end);
                }
                _ => break mark(1),
            }
        };
        (self.token, self.span) = (token, start..end);
        Ok(())
    }

    /// The end of what is quoted from `start` on.
    fn closing(&self, start: usize) -> Option<usize> {
        let (bytes, mut at) = (self.text.as_bytes(), start + 1);
        while *bytes.get(at).filter(|&&byte| byte != b'\n')? != bytes[start] {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        Some(at + 1)
    }

    fn number(&self, start: usize) -> Result<(Token<'a>, usize), Fault> {
        let bytes = self.text.as_bytes();
        let first = start + usize::from(!bytes[start].is_ascii_digit());
        let mut end = self.skip(first, is_in_word);
        let word = &self.text[first..end];
        let magnitude = match word.as_bytes() {
            b"infinity" => Ok(i64::MAX),
            [b'0', b'x', ..] => i64::from_str_radix(&word[2..], 16),
            [b'0', b'o', ..] => i64::from_str_radix(&word[2..], 8),
            _ => word.parse(),
        };
        let has_fraction = matches!(bytes[end..], [b'.', b'0'..=b'9', ..]);
        if let (Ok(magnitude), false) = (magnitude, has_fraction) {
            return Ok((
                Token::Int(if bytes[start] == b'-' { -magnitude } else { magnitude }),
                end,
            ));
        }
        if has_fraction {
            end = self.skip(end + 1, is_in_word);
        }
        if let [b'e' | b'E', b'+' | b'-', ..] = bytes[end - 1..] {
            end = self.skip(end + 1, is_in_word);
        }
        let (span, number) = (start..end, &self.text[first..end]);
        if number.bytes().all(|byte| byte.is_ascii_digit()) {
            Err(Fault::at(&span, "this integer is too large"))
        } else if number.parse::<f64>().is_ok() {
            Ok((Token::Float, end))
        } else {
            Err(Fault::at(&span, "this is not a number"))
        }
    }

    /// Moves past `token`, if that is the one.
    pub fn take(&mut self, token: Token) -> Result<bool, Fault> {
        if self.token == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, token: Token) -> Result<(), Fault> {
        match token {
            _ if self.take(token)? => Ok(()),
            Token::Word(text) | Token::Mark(text) => Err(self.lacks(&format!("`{text}`"))),
            _ => Err(self.lacks("the end of the file")),
        }
    }

    pub fn word(&mut self) -> Result<&'a str, Fault> {
        let Token::Word(word) = self.token else { return Err(self.lacks("a name")) };
        self.advance().map(|()| word)
    }

    pub fn int(&mut self) -> Result<i64, Fault> {
        let value = match self.token {
            Token::Int(value) => value,
            Token::Word("infinity") => i64::MAX,
            _ => return Err(self.lacks("an integer")),
        };
        self.advance().map(|()| value)
    }

    /// The fault that something else stands where `wanted` should.
    pub fn lacks(&self, wanted: &str) -> Fault {
        if self.token == Token::End {
            let place = self.last_end..self.last_end;
            return Fault::at(&place, format!("expected {wanted}, but the file ends"));
        }
        let found: String = self.text[self.span.clone()].chars().take(40).collect();
        Fault::at(&self.span, format!("expected {wanted}, but found `{found}`"))
    }
}
