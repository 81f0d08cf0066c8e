//! Bytes to text, however an editor saved them.

/// How a stream's bytes stand for characters.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Encoding {
    /// UTF-8. Input may instead be UTF-16 with a mark, or Windows-1252.
    #[default]
    Unicode,
    Latin1,
    /// A character for each byte, with line ends left as they are.
    Octet,
}

/// What the bytes 0x80 to 0x9F mean in Windows-1252, which is otherwise Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];
const CONTROL_Z: char = '\x1a';

/// The text of a whole file: UTF-8 or UTF-16, with or without a mark, or Windows-1252. Every
/// kind of line end becomes `\n`, and a final Ctrl-Z is dropped.
pub fn decode(bytes: &[u8]) -> String {
    let (mut decoder, mut text) = (Decoder::new(Encoding::Unicode), String::new());
    // A program holds no zero bytes, so these are the halves of ASCII characters.
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => decoder.form = Form::Utf16 { big_endian: false },
        [0, 1..=127, 0, 1..=127, ..] => decoder.form = Form::Utf16 { big_endian: true },
        _ => {}
    }
    decoder.feed(bytes, true, &mut text);
    text
}

/// `text` with the mark, the encoding and the line ends of the file that has the bytes `model`.
/// Windows-1252 cannot hold every text, and gives way to UTF-8.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let marked = MARKS.into_iter().find(|(mark, _)| model.starts_with(mark));
    let (mark, form) = marked.unwrap_or((b"", Form::Utf8));
    let encode = |text: &str| match form {
        Form::Utf16 { big_endian: true } => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        Form::Utf16 { .. } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let first = |line_end| {
        let sought = encode(line_end);
        Some((model.windows(sought.len()).position(|bytes| bytes == sought)?, line_end))
    };
    let earliest = ["\r\n", "\n", "\r"].into_iter().filter_map(first).min_by_key(|(at, _)| *at);
    let line_end = earliest.map_or("\n", |(_, line_end)| line_end);
    [mark, &encode(&text.replace('\n', line_end))].concat()
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Too little has been seen to know whether there is a mark.
    Unknown,
    /// UTF-8, where any byte that is not valid is taken as Windows-1252.
    Utf8,
    Utf16 {
        big_endian: bool,
    },
    Latin1,
    Octet,
}

const MARKS: [(&[u8], Form); 3] = [
    (b"\xef\xbb\xbf", Form::Utf8),
    (b"\xff\xfe", Form::Utf16 { big_endian: false }),
    (b"\xfe\xff", Form::Utf16 { big_endian: true }),
];

/// Decodes bytes that arrive in pieces, with the same result wherever they are cut.
pub(super) struct Decoder {
    form: Form,
    /// The start of a mark or of a character.
    unfinished: Vec<u8>,
    after_carriage_return: bool,
    holds_control_z: bool,
}

impl Decoder {
    pub fn new(encoding: Encoding) -> Decoder {
        let form = match encoding {
            Encoding::Unicode => Form::Unknown,
            Encoding::Latin1 => Form::Latin1,
            Encoding::Octet => Form::Octet,
        };
        let unfinished = Vec::new();
        Decoder { form, unfinished, after_carriage_return: false, holds_control_z: false }
    }

    pub fn feed(&mut self, piece: &[u8], is_last: bool, text: &mut String) {
        let mut joined = std::mem::take(&mut self.unfinished);
        let mut bytes = piece;
        if !joined.is_empty() {
            joined.extend(piece);
            bytes = &joined;
        }
        if self.form == Form::Unknown {
            if let Some((mark, form)) = MARKS.iter().find(|(mark, _)| bytes.starts_with(mark)) {
                (self.form, bytes) = (*form, &bytes[mark.len()..]);
            } else if is_last || !MARKS.iter().any(|(mark, _)| mark.starts_with(bytes)) {
                self.form = Form::Utf8;
            }
        }
        let unfinished = match self.form {
            Form::Unknown => bytes,
            Form::Utf8 => self.utf8(bytes, is_last, text),
            Form::Utf16 { big_endian } => self.utf16(bytes, big_endian, is_last, text),
            Form::Latin1 => {
                bytes.iter().for_each(|&byte| self.push(byte.into(), text));
                &[]
            }
            Form::Octet => return text.extend(bytes.iter().map(|&byte| char::from(byte))),
        };
        self.unfinished = unfinished.to_vec();
    }

    fn utf8<'b>(&mut self, bytes: &'b [u8], is_last: bool, text: &mut String) -> &'b [u8] {
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.push_str(chunk.valid(), text);
            let may_go_on = str::from_utf8(chunk.invalid()).is_err_and(|e| e.error_len().is_none());
            if may_go_on && !is_last && chunks.peek().is_none() {
                return chunk.invalid();
            }
            for &byte in chunk.invalid() {
                let special = WINDOWS_1252.get(usize::from(byte - 0x80));
                self.push(special.copied().unwrap_or(byte.into()), text);
            }
        }
        &[]
    }

    fn utf16<'b>(&mut self, bytes: &'b [u8], big: bool, last: bool, text: &mut String) -> &'b [u8] {
        let unit = if big { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut pairs = bytes.as_chunks().0;
        if let [whole @ .., high] = pairs
            && (0xd800..0xdc00).contains(&unit(*high))
            && !last
        {
            pairs = whole;
        }
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            self.push(character.unwrap_or(char::REPLACEMENT_CHARACTER), text);
        }
        &bytes[2 * pairs.len()..]
    }

    fn push_str(&mut self, piece: &str, text: &mut String) {
        let is_plain = !piece.contains('\r') && !piece.contains(CONTROL_Z);
        if is_plain && !self.after_carriage_return && !self.holds_control_z {
            text.push_str(piece);
        } else {
            piece.chars().for_each(|character| self.push(character, text));
        }
    }

    fn push(&mut self, character: char, text: &mut String) {
        if std::mem::replace(&mut self.holds_control_z, character == CONTROL_Z) {
            text.push(CONTROL_Z);
        }
        match (std::mem::replace(&mut self.after_carriage_return, character == '\r'), character) {
            (true, '\n') | (_, CONTROL_Z) => {}
            (_, '\r') => text.push('\n'),
            _ => text.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text_however_it_is_cut() {
        let text = "é – x\n\n😀\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{feff}é – x\r\n\r\n😀\r\n".encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            text.into(),
            "\u{feff}é – x\r\r😀\r\n\x1a".into(),
            [b"\xe9 \x96 x\r\n\n", "😀\n".as_bytes()].concat(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), text);
            let (mut decoder, mut pieced) = (Decoder::new(Encoding::Unicode), String::new());
            bytes.chunks(1).for_each(|byte| decoder.feed(byte, false, &mut pieced));
            decoder.feed(&[], true, &mut pieced);
            assert_eq!(pieced, text);
        }
    }
}
