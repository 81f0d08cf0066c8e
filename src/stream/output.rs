//! Output streams.

use super::{Format, MAX_BUFFERED_BYTES, Pipe, Position};
use crate::host::{File, Host, Moment};
use std::io::{self, ErrorKind, PipeWriter, SeekFrom, Write};
use std::process::Stdio;
use std::time::Duration;

/// When written text is passed on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Buffering {
    Full,
    Line,
    None,
}

enum Sink {
    File(Box<dyn File>),
    Pipe(Pipe<PipeWriter>),
    Writer(Box<dyn Write + Send>),
    /// The text stays in the buffer until it is taken.
    Memory,
}

pub struct Output {
    sink: Sink,
    buffer: Vec<u8>,
    position: Position,
    /// When the buffer was first seen to hold text.
    waiting_since: Option<Moment>,
    /// How a flush failed that nobody had asked for, until it is reported.
    failure: Option<io::Error>,
    pub format: Format,
    pub buffering: Buffering,
}

impl Output {
    const BUFFER_BYTES: usize = 1 << 14;

    fn new(sink: Sink, buffering: Buffering) -> Output {
        let (buffer, position, waiting_since, failure, format) = Default::default();
        Output { sink, buffer, position, waiting_since, failure, format, buffering }
    }

    pub fn to_file(file: Box<dyn File>) -> Output {
        Output::new(Sink::File(file), Buffering::Full)
    }

    pub fn to_writer(writer: impl Write + Send + 'static, buffering: Buffering) -> Output {
        Output::new(Sink::Writer(Box::new(writer)), buffering)
    }

    pub fn to_pipe(pipe: PipeWriter) -> Output {
        Output::new(Sink::Pipe(Pipe(pipe)), Buffering::Full)
    }

    /// The file or the pipe, if it is one, for another process.
    pub fn share(&self) -> Option<io::Result<Stdio>> {
        match &self.sink {
            Sink::File(file) => Some(file.share()),
            Sink::Pipe(Pipe(end)) => Some(end.try_clone().map(Stdio::from)),
            _ => None,
        }
    }

    pub fn to_nowhere() -> Output {
        Output::to_writer(io::sink(), Buffering::Full)
    }

    pub fn to_memory() -> Output {
        Output::new(Sink::Memory, Buffering::Full)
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
        let unfit = || io::Error::other("the stream's encoding lacks a character");
        let encoded = self.format.encode(text).ok_or_else(unfit)?;
        self.buffer.extend_from_slice(&encoded);
        let bytes = self.position.bytes + encoded.len();
        self.position = Position { bytes, ..self.position.after(text) };
        self.pass_on(|| text.contains('\n'))
    }

    /// Writes a byte order mark, if the encoding has one. It is no character of the text.
    pub fn write_mark(&mut self) {
        let mark = self.format.encode("\u{feff}").unwrap_or_default();
        self.buffer.extend_from_slice(&mark);
        self.position.bytes += mark.len();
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
        let is_due = self.failure.is_some()
            || self.buffer.len() >= Output::BUFFER_BYTES
            || self.buffering == Buffering::None
            || self.buffering == Buffering::Line && ended_line();
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Text that cannot be written is dropped, so that one failure is reported once. A full pipe
    /// keeps it, and fails with `WouldBlock`.
    pub fn flush(&mut self) -> io::Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            _ if self.buffer.is_empty() => return self.failure.take().map_or(Ok(()), Err),
            Sink::Memory => return Ok(()),
            Sink::Pipe(pipe) => return pipe.send(&mut self.buffer),
            Sink::File(file) => file,
            Sink::Writer(writer) => writer,
        };
        let written = sink.write_all(&self.buffer).and_then(|()| sink.flush());
        self.buffer.clear();
        self.waiting_since = None;
        self.failure.take().map_or(written, Err)
    }

    /// Flushes on behalf of something else. The next write, flush or close reports a failure.
    pub fn flush_unasked(&mut self) {
        self.failure = self.flush().err().filter(|error| error.kind() != ErrorKind::WouldBlock);
    }

    /// Passes on text that has waited for long, so that it is not lost if the process is killed.
    pub fn flush_if_stale(&mut self, host: &dyn Host) {
        const PATIENCE: Duration = Duration::from_millis(100);
        if self.buffer.is_empty() {
            return;
        }
        let now = host.now();
        if now - *self.waiting_since.get_or_insert(now) > PATIENCE {
            self.flush_unasked();
        }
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
        self.seek_byte(SeekFrom::Start(target.bytes as u64))?;
        self.position = target;
        Ok(())
    }

    /// Moves to a byte of the file, and gives its offset.
    pub fn seek_byte(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.flush()?;
        let Sink::File(file) = &mut self.sink else { return Err(ErrorKind::NotSeekable.into()) };
        let offset = file.seek(target)?;
        self.position = self.position.at_byte(offset as usize);
        Ok(offset)
    }

    /// Cuts off the file where the stream stands.
    pub fn cut_off(&mut self) -> io::Result<()> {
        let length = self.seek_byte(SeekFrom::Current(0))?;
        if let Sink::File(file) = &mut self.sink { file.set_len(length) } else { Ok(()) }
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
