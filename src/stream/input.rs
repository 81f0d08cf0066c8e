//! Input streams. All hold decoded text; a binary one has a character for each byte.

use super::encoding::Decoder;
use super::{Format, MAX_BUFFERED_BYTES, Output, Pipe, Position};
use crate::host::File;
use std::io::{self, BufReader, ErrorKind, PipeReader, Read, Seek, SeekFrom};
use std::process::Stdio;

/// What a read does after the one that met the end.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EofAction {
    Error,
    EofCode,
    /// Tries again, as suits a terminal.
    Reset,
}

enum Source {
    File(Box<dyn File>),
    Pipe(Pipe<PipeReader>),
    Reader(Box<dyn Read + Send>),
    /// All the text is in the buffer, and stays there.
    Memory,
}

pub struct Input {
    source: Source,
    format: Format,
    decoder: Decoder,
    /// Where in the file, and where in its text, the decoder began.
    decoder_start: (u64, usize),
    buffer: String,
    cursor: usize,
    position: Position,
    is_drained: bool,
    /// A read has been given the end of the stream.
    pub is_past_end: bool,
    pub eof_action: EofAction,
}

impl Input {
    fn new(source: Source, eof_action: EofAction) -> Input {
        let (decoder, (buffer, cursor, position)) =
            (Decoder::new(Format::default()), Default::default());
        let (is_drained, is_past_end) = (false, false);
        Input {
            source,
            format: Format::default(),
            decoder,
            decoder_start: (0, 0),
            buffer,
            cursor,
            position,
            is_drained,
            is_past_end,
            eof_action,
        }
    }

    pub fn from_file(file: Box<dyn File>) -> Input {
        Input::new(Source::File(file), EofAction::EofCode)
    }

    pub fn from_reader(reader: impl Read + Send + 'static) -> Input {
        Input::new(Source::Reader(Box::new(reader)), EofAction::Reset)
    }

    pub fn from_pipe(pipe: PipeReader) -> Input {
        Input::new(Source::Pipe(Pipe(pipe)), EofAction::EofCode)
    }

    /// The file or the pipe, if it is one, for another process.
    pub fn share(&self) -> Option<io::Result<Stdio>> {
        match &self.source {
            Source::File(file) => Some(file.share()),
            Source::Pipe(Pipe(end)) => Some(end.try_clone().map(Stdio::from)),
            _ => None,
        }
    }

    fn file(&mut self) -> io::Result<&mut Box<dyn File>> {
        match &mut self.source {
            Source::File(file) => Ok(file),
            _ => Err(ErrorKind::NotSeekable.into()),
        }
    }

    /// Moves to a byte of the file or the text, and gives its offset.
    pub fn seek_byte(&mut self, target: SeekFrom) -> io::Result<u64> {
        let offset = if let Source::Memory = self.source {
            let mut bytes = io::Cursor::new(self.buffer.as_bytes());
            bytes.set_position(self.cursor as u64);
            let offset = usize::try_from(bytes.seek(target)?).unwrap_or(usize::MAX);
            if !self.buffer.is_char_boundary(offset) {
                return Err(ErrorKind::InvalidInput.into());
            }
            self.cursor = offset;
            offset as u64
        } else {
            let ahead = self.file()?.stream_position()?;
            if let SeekFrom::Current(_) = target {
                self.go_back_to_cursor()?;
            }
            let file = self.file()?;
            let offset =
                file.seek(target).inspect_err(|_| _ = file.seek(SeekFrom::Start(ahead)))?;
            self.buffer.clear();
            (self.cursor, self.is_drained) = (0, false);
            self.decoder_start = (offset, offset as usize);
            let keeps_mark = self.format.keeps_mark || offset > 0;
            self.decoder = Decoder::new(Format { keeps_mark, ..self.format });
            offset
        };
        (self.position, self.is_past_end) = (self.position.at_byte(offset as usize), false);
        Ok(offset)
    }

    pub fn from_text(buffer: String) -> Input {
        Input { buffer, ..Input::new(Source::Memory, EofAction::EofCode) }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// In a file it applies to all that is not yet read, and elsewhere to what has yet to arrive.
    pub fn set_format(&mut self, format: Format) {
        if format == self.format {
            return;
        }
        if let Ok(offset) = self.go_back_to_cursor() {
            self.buffer.clear();
            (self.cursor, self.is_drained) = (0, false);
            self.decoder_start = (offset, self.position.bytes);
        }
        let keeps_mark = format.keeps_mark || self.position.bytes > 0;
        (self.format, self.decoder) = (format, Decoder::new(Format { keeps_mark, ..format }));
    }

    /// Moves the file to the first byte that has not been read as text, and gives its offset.
    fn go_back_to_cursor(&mut self) -> io::Result<u64> {
        let Source::File(file) = &mut self.source else {
            return Err(ErrorKind::NotSeekable.into());
        };
        let (start, mut made) = self.decoder_start;
        file.seek(SeekFrom::Start(start))?;
        let keeps_mark = self.format.keeps_mark || start > 0;
        let mut decoder = Decoder::new(Format { keeps_mark, ..self.format });
        let (mut offset, mut text) = (start, String::new());
        for (byte, after) in BufReader::new(&mut *file).bytes().zip(start + 1..) {
            let was_in_line_end = decoder.after_carriage_return;
            if made == self.position.bytes && !was_in_line_end {
                break;
            }
            decoder.feed(&[byte?], false, &mut text);
            made += text.len();
            if made > self.position.bytes {
                break;
            }
            if !text.is_empty() || was_in_line_end != decoder.after_carriage_return {
                offset = after;
            }
            text.clear();
        }
        file.seek(SeekFrom::Start(offset))
    }

    /// Makes `text` the next to be read, after what has arrived already.
    pub fn add_text(&mut self, text: &str) {
        self.buffer.push_str(text);
    }

    /// Whether it can move to any position, and be looked into without waiting.
    pub fn can_seek(&self) -> bool {
        matches!(self.source, Source::File(_) | Source::Memory)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.buffer.capacity()
    }
}

/// An input stream in use, with the output that must be seen before it waits.
pub struct Reading<'a> {
    pub input: &'a mut Input,
    pub(super) tied: Option<&'a mut Output>,
    /// Asked before each piece is waited for. If it says yes, the read fails with `TimedOut`.
    pub gives_up: &'a dyn Fn() -> bool,
    /// The most text to hold unconsumed, so that an endless line ends in an error.
    pub max_bytes: usize,
}

impl Reading<'_> {
    /// The same, with another test for when to stop waiting.
    pub fn giving_up<'a>(&'a mut self, gives_up: &'a dyn Fn() -> bool) -> Reading<'a> {
        Reading {
            input: self.input,
            tied: self.tied.as_deref_mut(),
            gives_up,
            max_bytes: self.max_bytes,
        }
    }

    /// The text that has arrived and is not yet consumed.
    #[inline]
    pub fn buffered(&self) -> &str {
        &self.input.buffer[self.input.cursor..]
    }

    /// Passes over the first `bytes` of the buffered text.
    #[inline]
    pub fn consume(&mut self, bytes: usize) {
        self.input.position = self.input.position.after(&self.buffered()[..bytes]);
        self.input.cursor += bytes;
    }

    /// Adds to the buffered text, and tells whether there was more.
    pub fn fill(&mut self) -> io::Result<bool> {
        let input = &mut *self.input;
        let source: &mut dyn Read = match &mut input.source {
            _ if input.is_drained => return Ok(false),
            Source::Memory => return Ok(false),
            Source::File(file) => file,
            Source::Pipe(pipe) => pipe,
            Source::Reader(reader) => reader,
        };
        if let Some(output) = &mut self.tied {
            output.flush()?;
        }
        input.buffer.drain(..std::mem::take(&mut input.cursor));
        let (known, mut piece) = (input.buffer.len(), [0; 1 << 14]);
        if known > self.max_bytes.min(MAX_BUFFERED_BYTES) {
            return Err(ErrorKind::OutOfMemory.into());
        }
        while input.buffer.len() == known && !input.is_drained {
            if (self.gives_up)() {
                return Err(ErrorKind::TimedOut.into());
            }
            let length = match source.read(&mut piece) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) =>
                {
                    continue;
                }
                read => read?,
            };
            input.is_drained = length == 0;
            input.decoder.feed(&piece[..length], input.is_drained, &mut input.buffer);
            if input.is_drained {
                // A terminal can go on after its end, and a decoder cannot.
                input.decoder = Decoder::new(input.format);
            }
        }
        Ok(input.buffer.len() > known)
    }

    /// Records that a read has been given the end of the stream.
    pub fn pass_end(&mut self) {
        let resets = self.input.eof_action == EofAction::Reset;
        self.input.is_past_end = !resets;
        self.input.is_drained &= !resets;
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<char>> {
        if self.buffered().is_empty() {
            self.fill()?;
        }
        Ok(self.buffered().chars().next())
    }

    #[inline]
    pub fn get(&mut self) -> io::Result<Option<char>> {
        let next = self.peek()?;
        match next {
            Some(character) => self.consume(character.len_utf8()),
            None => self.pass_end(),
        }
        Ok(next)
    }

    /// The text up to the first character that `stops` it, and that character, which is consumed
    /// too. There is none if the stream ended first.
    pub fn read_until(
        &mut self,
        mut stops: impl FnMut(char) -> bool,
    ) -> io::Result<(String, Option<char>)> {
        let mut searched = 0;
        let (length, stop) = loop {
            let mut fresh = self.buffered()[searched..].char_indices();
            if let Some((index, stop)) = fresh.find(|(_, next)| stops(*next)) {
                break (searched + index, Some(stop));
            }
            searched = self.buffered().len();
            if !self.fill()? {
                break (searched, None);
            }
        };
        let text = self.buffered()[..length].to_string();
        self.consume(length + stop.map_or(0, char::len_utf8));
        if stop.is_none() && text.is_empty() {
            self.pass_end();
        }
        Ok((text, stop))
    }

    /// The next line without its end, or `None` if the stream is over.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        let (line, stop) = self.read_until(|next| next == '\n')?;
        Ok((stop.is_some() || !line.is_empty()).then_some(line))
    }

    /// Moves to a place that [`Input::position`] gave. Decoding changes lengths, so a place
    /// before the buffer is found by reading the file again.
    pub fn seek(&mut self, target: Position) -> io::Result<()> {
        let input = &mut *self.input;
        let mut buffer_start = input.position.bytes - input.cursor;
        if target.bytes < buffer_start {
            input.file()?.rewind()?;
            input.buffer.clear();
            (input.decoder, input.is_drained) = (Decoder::new(input.format), false);
            input.decoder_start = (0, 0);
            buffer_start = 0;
        }
        (input.cursor, input.is_past_end) = (0, false);
        input.position.bytes = buffer_start;
        while target.bytes - self.input.position.bytes > self.buffered().len() {
            self.consume(self.buffered().len());
            if !self.fill()? {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        let ahead = target.bytes - self.input.position.bytes;
        if !self.buffered().is_char_boundary(ahead) {
            return Err(ErrorKind::InvalidInput.into());
        }
        self.input.cursor += ahead;
        self.input.position = target;
        Ok(())
    }
}
