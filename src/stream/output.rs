//! Output streams.

use super::{Encoding, MAX_BUFFERED_BYTES, Position};
use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};

/// When written text is passed on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Buffering {
    Full,
    Line,
    None,
}

enum Sink {
    File(File),
    Writer(Box<dyn Write + Send>),
    /// The text stays in the buffer until it is taken.
    Memory,
}

pub struct Output {
    sink: Sink,
    buffer: Vec<u8>,
    position: Position,
    pub encoding: Encoding,
    pub buffering: Buffering,
}

impl Output {
    const BUFFER_BYTES: usize = 1 << 14;

    fn new(sink: Sink, encoding: Encoding, buffering: Buffering) -> Output {
        Output { sink, buffer: Vec::new(), position: Position::default(), encoding, buffering }
    }

    pub fn to_file(file: File, encoding: Encoding) -> Output {
        Output::new(Sink::File(file), encoding, Buffering::Full)
    }

    pub fn to_writer(writer: impl Write + Send + 'static, buffering: Buffering) -> Output {
        Output::new(Sink::Writer(Box::new(writer)), Encoding::Unicode, buffering)
    }

    pub fn to_nowhere() -> Output {
        Output::to_writer(io::sink(), Buffering::Full)
    }

    pub fn to_memory() -> Output {
        Output::new(Sink::Memory, Encoding::Unicode, Buffering::Full)
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Tells the stream that something else has moved the cursor, as a line editor does.
    pub fn set_column(&mut self, column: usize) {
        self.position.column = column;
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        let (known, written) = (self.buffer.len(), self.position.bytes);
        if self.encoding == Encoding::Unicode {
            self.buffer.extend_from_slice(text.as_bytes());
        } else {
            let bytes: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
            let unfit = |_| io::Error::other("the stream's encoding lacks a character");
            self.buffer.extend(bytes.map_err(unfit)?);
        }
        let bytes = written + self.buffer.len() - known;
        self.position = Position { bytes, ..self.position.after(text) };
        self.pass_on(|| text.contains('\n'))
    }

    pub fn write_byte(&mut self, byte: u8) -> io::Result<()> {
        self.buffer.push(byte);
        let after = self.position.after(char::from(byte).encode_utf8(&mut [0; 2]));
        self.position = Position { bytes: self.position.bytes + 1, ..after };
        self.pass_on(|| byte == b'\n')
    }

    /// Ends the line, unless nothing is on it.
    pub fn fresh_line(&mut self) -> io::Result<()> {
        if self.position.column == 0 { Ok(()) } else { self.write("\n") }
    }

    fn pass_on(&mut self, ended_line: impl FnOnce() -> bool) -> io::Result<()> {
        if self.buffer.len() > MAX_BUFFERED_BYTES && matches!(self.sink, Sink::Memory) {
            return Err(ErrorKind::OutOfMemory.into());
        }
        let is_due = self.buffer.len() >= Output::BUFFER_BYTES
            || self.buffering == Buffering::None
            || self.buffering == Buffering::Line && ended_line();
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Text that cannot be written is dropped, so that one failure is reported once.
    pub fn flush(&mut self) -> io::Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            _ if self.buffer.is_empty() => return Ok(()),
            Sink::Memory => return Ok(()),
            Sink::File(file) => file,
            Sink::Writer(writer) => writer,
        };
        let written = sink.write_all(&self.buffer).and_then(|()| sink.flush());
        self.buffer.clear();
        written
    }

    /// What a memory stream has been given since it was last asked. Any other gives nothing.
    pub fn take_text(&mut self) -> String {
        if !matches!(self.sink, Sink::Memory) {
            return String::new();
        }
        text_of(std::mem::take(&mut self.buffer))
    }

    /// Moves to a place that [`Output::position`] gave.
    pub fn seek(&mut self, target: Position) -> io::Result<()> {
        self.flush()?;
        let Sink::File(file) = &mut self.sink else { return Err(ErrorKind::NotSeekable.into()) };
        file.seek(SeekFrom::Start(target.bytes as u64))?;
        self.position = target;
        Ok(())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.buffer.capacity()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Whoever can report a failure has flushed already.
        _ = self.flush();
    }
}

fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into())
}
