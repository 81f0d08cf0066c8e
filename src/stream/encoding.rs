//! Text as bytes, and the ends of its lines. `encoding_rs` does the decoding.

use crate::syntax::Edit;
use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

/// How a stream's bytes stand for characters.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Encoding {
    /// Input may instead be UTF-16 with a mark, and a byte that is not UTF-8 is Windows-1252.
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
    Latin1,
    /// It is read as Latin-1.
    Ascii,
    /// A character for each byte, with line ends left as they are.
    Octet,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Newline {
    /// Any line end is read as `\n`.
    #[default]
    Detect,
    /// The same, and `\n` is written as `\r\n`.
    Dos,
    /// Nothing is changed.
    Posix,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Format {
    pub encoding: Encoding,
    pub newline: Newline,
    /// Whether a byte order mark at the start is read as a character.
    pub keeps_mark: bool,
}

impl Format {
    /// The bytes for `text`, unless the encoding lacks one of its characters.
    #[inline]
    pub fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        if self.newline == Newline::Dos && text.contains('\n') {
            let plain = Format { newline: Newline::Posix, ..self };
            return Some(plain.encode(&text.replace('\n', "\r\n"))?.into_owned().into());
        }
        match self.encoding {
            Encoding::Utf8 => Some(text.as_bytes().into()),
            Encoding::Ascii => text.is_ascii().then(|| text.as_bytes().into()),
            Encoding::Utf16Little => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::Utf16Big => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Encoding::Latin1 | Encoding::Octet => {
                text.chars().map(|it| u8::try_from(it).ok()).collect()
            }
        }
    }

    /// That of a whole program or script. It holds no zero bytes, so these are halves of characters.
    fn of_source(bytes: &[u8]) -> Format {
        let encoding = match bytes {
            [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Encoding::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Encoding::Utf16Big,
            _ => Encoding::Utf8,
        };
        Format { encoding, ..Format::default() }
    }

    fn decode(self, bytes: &[u8]) -> String {
        let mut text = String::new();
        Decoder::new(self).feed(bytes, true, &mut text);
        text
    }
}

/// The text of a whole program or script. A final Ctrl-Z, which DOS editors leave, is dropped.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = Format::of_source(bytes).decode(bytes);
    text.truncate(text.strip_suffix('\x1a').map_or(text.len(), str::len));
    text
}

/// `text` with the mark, the encoding and the line ends of the file that has the bytes `model`.
/// Windows-1252 cannot hold every text, and gives way to UTF-8.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let format = Format { newline: Newline::Posix, keeps_mark: true, ..Format::of_source(model) };
    let old = format.decode(model);
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let new = mark.to_owned() + &text.replace('\n', first_line_end(&old));
    format.encode(&new).expect("Unicode lacks no character").into_owned()
}

fn first_line_end(text: &str) -> &'static str {
    let from_first = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    ["\r\n", "\r"].into_iter().find(|end| from_first.starts_with(end)).unwrap_or("\n")
}

/// The file with these `bytes`, with some ranges of what [`decode`] makes of it replaced. They must
/// be in order, and apart. Every other byte stays as it is.
pub fn splice(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let format = Format { newline: Newline::Posix, keeps_mark: true, ..Format::of_source(bytes) };
    let (old, is_wide) = (format.decode(bytes), format.encoding != Encoding::Utf8);
    let (line_end, is_legacy) = (first_line_end(&old), !is_wide && old.as_bytes() != bytes);
    let (mut characters, mut decoded, mut stored) = (old.chars().peekable(), 0, 0);
    let mut previous = None;
    let mut stored_offset = |offset| {
        loop {
            // A mark, and the second half of a line end, are not in the decoded text.
            let is_dropped =
                |next| matches!((previous, next), (None, '\u{feff}') | (Some('\r'), '\n'));
            let Some(next) = characters.next_if(|&next| decoded < offset || is_dropped(next))
            else {
                return stored.min(bytes.len());
            };
            decoded += if is_dropped(next) { 0 } else { next.len_utf8() };
            stored += match is_wide {
                true => 2 * next.len_utf16(),
                false if bytes[stored..].starts_with(next.encode_utf8(&mut [0; 4]).as_bytes()) => {
                    next.len_utf8()
                }
                false => 1,
            };
            previous = Some(next);
        }
    };
    let (mut new, mut kept_from) = (Vec::new(), 0);
    for Edit { span, text, .. } in edits {
        new.extend(&bytes[kept_from..stored_offset(span.start)]);
        kept_from = stored_offset(span.end);
        let text = text.replace('\n', line_end);
        new.extend(&*match WINDOWS_1252.encode(&text) {
            (legacy, _, false) if is_legacy => legacy,
            _ => format.encode(&text).expect("Unicode lacks no character"),
        });
    }
    [&new, &bytes[kept_from..]].concat()
}

/// Decodes bytes that arrive in pieces, with the same result wherever they are cut.
pub(super) struct Decoder {
    /// There is none where each byte is a character.
    unicode: Option<encoding_rs::Decoder>,
    /// The last bytes, which may turn out to be no character.
    recent: Vec<u8>,
    joins_line_ends: bool,
    pub after_carriage_return: bool,
}

impl Decoder {
    pub fn new(format: Format) -> Decoder {
        let unicode = match format.encoding {
            Encoding::Utf8 => Some(UTF_8),
            Encoding::Utf16Little => Some(UTF_16LE),
            Encoding::Utf16Big => Some(UTF_16BE),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Octet => None,
        };
        Decoder {
            unicode: unicode.map(|it| {
                if format.keeps_mark {
                    it.new_decoder_without_bom_handling()
                } else {
                    it.new_decoder()
                }
            }),
            recent: Vec::new(),
            joins_line_ends: format.newline != Newline::Posix && format.encoding != Encoding::Octet,
            after_carriage_return: false,
        }
    }

    pub fn feed(&mut self, piece: &[u8], is_last: bool, text: &mut String) {
        let known = text.len();
        self.decode(piece, is_last, text);
        let fresh = &text[known..];
        if self.joins_line_ends
            && !fresh.is_empty()
            && (self.after_carriage_return || fresh.contains('\r'))
        {
            let rest = fresh.strip_prefix('\n').filter(|_| self.after_carriage_return);
            let joined = rest.unwrap_or(fresh).replace("\r\n", "\n").replace('\r', "\n");
            self.after_carriage_return = fresh.ends_with('\r');
            text.replace_range(known.., &joined);
        }
    }

    fn decode(&mut self, piece: &[u8], is_last: bool, text: &mut String) {
        const LONGEST_CHARACTER: usize = 4;
        let Some(decoder) = &mut self.unicode else {
            return text.push_str(&encoding_rs::mem::decode_latin1(piece));
        };
        let mut at = self.recent.len();
        self.recent.extend(piece);
        let mut room = [0; 1 << 12];
        loop {
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(&self.recent[at..], &mut room, is_last);
            text.push_str(str::from_utf8(&room[..written]).expect("the decoder writes UTF-8"));
            at += read;
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) if decoder.encoding() != UTF_8 => {
                    text.push(char::REPLACEMENT_CHARACTER)
                }
                DecoderResult::Malformed(length, after) => {
                    let bytes =
                        &self.recent[at.saturating_sub((length + after).into())..][..length.into()];
                    text.push_str(&WINDOWS_1252.decode_without_bom_handling(bytes).0);
                }
            }
        }
        self.recent.drain(..at.saturating_sub(LONGEST_CHARACTER));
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
            "\u{feff}é – x\r\r😀\r\n".into(),
            [b"\xe9 \x96 x\r\n\n", "😀\n".as_bytes()].concat(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), text);
            let (mut decoder, mut pieced) = (Decoder::new(Format::default()), String::new());
            bytes.chunks(1).for_each(|byte| decoder.feed(byte, false, &mut pieced));
            decoder.feed(&[], true, &mut pieced);
            assert_eq!(pieced, text);
        }
    }
}
