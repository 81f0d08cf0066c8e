//! The open streams, their aliases, and which are current.

use super::{Access, Buffering, Format, Input, Output, Position, Reading};
use crate::host::{Files, Host, Kind, Mode, StandardStreams};
use crate::term::{Map, OrderedMap};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Names a stream. A closed stream's number is never used again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct StreamId(pub usize);

impl StreamId {
    pub const USER_INPUT: StreamId = StreamId(0);
    pub const USER_OUTPUT: StreamId = StreamId(1);
    pub const USER_ERROR: StreamId = StreamId(2);
}

const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

pub enum Channel {
    Input(Input),
    Output(Output),
}

pub struct Stream {
    pub channel: Channel,
    pub mode: Mode,
    pub is_binary: bool,
    pub is_terminal: bool,
    pub file_name: Option<PathBuf>,
    /// Whether a library is to hear that it has been closed.
    pub is_watched: bool,
    /// Those that the program has given it.
    aliases: Vec<String>,
}

impl From<Input> for Stream {
    fn from(input: Input) -> Stream {
        Stream::new(Channel::Input(input), Mode::Read)
    }
}

impl From<Output> for Stream {
    fn from(output: Output) -> Stream {
        Stream::new(Channel::Output(output), Mode::Append)
    }
}

impl Stream {
    fn new(channel: Channel, mode: Mode) -> Stream {
        Stream {
            channel,
            mode,
            is_binary: false,
            is_terminal: false,
            file_name: None,
            is_watched: false,
            aliases: Vec::new(),
        }
    }

    pub fn open(files: &dyn Files, path: &Path, mode: Mode) -> io::Result<Stream> {
        let channel = match mode {
            Mode::Read if files.is(Kind::Folder, path) => {
                return Err(ErrorKind::IsADirectory.into());
            }
            Mode::Read => Channel::Input(Input::from_file(files.open(path, mode)?)),
            _ => Channel::Output(Output::to_file(files.open(path, mode)?)),
        };
        Ok(Stream { file_name: files.absolute(path).ok(), ..Stream::new(channel, mode) })
    }

    pub fn position(&self) -> Position {
        match &self.channel {
            Channel::Input(input) => input.position(),
            Channel::Output(output) => output.position(),
        }
    }

    pub fn format(&self) -> Format {
        match &self.channel {
            Channel::Input(input) => input.format(),
            Channel::Output(output) => output.format,
        }
    }

    pub fn set_format(&mut self, format: Format) {
        match &mut self.channel {
            Channel::Input(input) => input.set_format(format),
            Channel::Output(output) => output.format = format,
        }
    }

    fn memory_bytes(&self) -> usize {
        let names: usize =
            self.aliases.iter().map(|name| 2 * (size_of_val(name) + name.len())).sum();
        let buffer = match &self.channel {
            Channel::Input(input) => input.memory_bytes(),
            Channel::Output(output) => output.memory_bytes(),
        };
        size_of::<Stream>() + names + buffer
    }

    fn as_output(&mut self) -> Option<&mut Output> {
        match &mut self.channel {
            Channel::Output(output) => Some(output),
            Channel::Input(_) => None,
        }
    }
}

/// One machine's streams. Dropping it flushes them.
pub struct Streams {
    /// In the order of their ids; they are never closed.
    standard: [Stream; 3],
    opened: BTreeMap<StreamId, Stream>,
    /// The one of those that may have changed in size, and what all the others take.
    busy: StreamId,
    idle_bytes: usize,
    /// Searched before the standard aliases, which it can thus move.
    aliases: Map<String, StreamId>,
    next_id: usize,
    pub current_input: StreamId,
    pub current_output: StreamId,
    /// Written before a term is read from a terminal.
    pub prompt: String,
    /// Takes the place of `prompt` once.
    pub next_prompt: Option<String>,
    pub access: Access,
    /// The variables that the program has set or unset. To change the process's own is not safe
    /// while its host may have other threads.
    pub environment: OrderedMap<String, Option<String>>,
    /// The processes that the program has started, and not yet seen end.
    pub children: Vec<std::process::Child>,
}

impl Streams {
    pub fn new(host: &dyn Host) -> Streams {
        let StandardStreams { input, output, error, is_terminal } = host.standard_streams();
        let buffering = if is_terminal[1] { Buffering::Line } else { Buffering::Full };
        let mut standard: [Stream; 3] = [
            Input::from_reader(input).into(),
            Output::to_writer(output, buffering).into(),
            Output::to_writer(error, Buffering::None).into(),
        ];
        standard.iter_mut().zip(is_terminal).for_each(|(stream, is)| stream.is_terminal = is);
        Streams {
            standard,
            opened: BTreeMap::new(),
            busy: StreamId::USER_INPUT,
            idle_bytes: 0,
            aliases: Map::default(),
            next_id: STANDARD_ALIASES.len(),
            current_input: StreamId::USER_INPUT,
            current_output: StreamId::USER_OUTPUT,
            prompt: "|: ".into(),
            next_prompt: None,
            access: Access::Full,
            environment: OrderedMap::default(),
            children: Vec::new(),
        }
    }

    /// The current input and output.
    pub fn current(&self) -> [StreamId; 2] {
        [self.current_input, self.current_output]
    }

    /// Makes these current again, as far as they are still open.
    pub fn restore_current(&mut self, streams: [StreamId; 2]) {
        for (current, id) in
            [&mut self.current_input, &mut self.current_output].into_iter().zip(streams)
        {
            if id <= StreamId::USER_ERROR || self.opened.contains_key(&id) {
                *current = id;
            }
        }
    }

    pub fn replace_user_input(&mut self, input: Input) {
        self.standard[0] = input.into();
    }

    pub fn replace_user_output(&mut self, output: Output) {
        self.standard[1] = output.into();
    }

    pub fn replace_user_error(&mut self, output: Output) {
        self.standard[2] = output.into();
    }

    pub fn add(&mut self, stream: impl Into<Stream>) -> StreamId {
        let id = StreamId(self.next_id);
        self.next_id += 1;
        let stream = stream.into();
        self.idle_bytes += stream.memory_bytes();
        self.opened.insert(id, stream);
        id
    }

    /// Flushes a stream and, unless it is a standard one, closes it even if that fails.
    pub fn close(&mut self, id: StreamId) -> io::Result<()> {
        let flushed = self.get_mut(id).and_then(Stream::as_output).map_or(Ok(()), Output::flush);
        for name in self.opened.remove(&id).into_iter().flat_map(|closed| closed.aliases) {
            self.aliases.remove(&name);
        }
        if self.current_input == id {
            self.current_input = StreamId::USER_INPUT;
        }
        if self.current_output == id {
            self.current_output = self.by_alias("user_output").unwrap_or(StreamId::USER_OUTPUT);
        }
        flushed
    }

    #[inline]
    pub fn get(&self, id: StreamId) -> Option<&Stream> {
        self.standard.get(id.0).or_else(|| self.opened.get(&id))
    }

    #[inline]
    pub fn get_mut(&mut self, id: StreamId) -> Option<&mut Stream> {
        if id.0 < self.standard.len() { self.standard.get_mut(id.0) } else { self.opened_mut(id) }
    }

    #[inline]
    fn opened_mut(&mut self, id: StreamId) -> Option<&mut Stream> {
        if self.busy != id {
            self.idle_bytes = self.idle_bytes + self.bytes_of(self.busy) - self.bytes_of(id);
            self.busy = id;
        }
        self.opened.get_mut(&id)
    }

    fn bytes_of(&self, id: StreamId) -> usize {
        self.opened.get(&id).map_or(0, Stream::memory_bytes)
    }

    /// The open streams, oldest first.
    pub fn ids(&self) -> impl Iterator<Item = StreamId> + '_ {
        (0..self.standard.len()).map(StreamId).chain(self.opened.keys().copied())
    }

    pub fn by_alias(&self, name: &str) -> Option<StreamId> {
        let given = self.aliases.get(name).copied();
        given.or_else(|| STANDARD_ALIASES.iter().position(|alias| *alias == name).map(StreamId))
    }

    pub fn aliases_of(&self, id: StreamId) -> impl Iterator<Item = &str> {
        let standard = STANDARD_ALIASES.get(id.0).filter(|name| self.by_alias(name) == Some(id));
        let given = self.get(id).into_iter().flat_map(|stream| &stream.aliases);
        standard.copied().into_iter().chain(given.map(String::as_str))
    }

    /// Gives a stream a name, which any other stream loses.
    pub fn set_alias(&mut self, name: &str, id: StreamId) {
        if let Some(loser) = self.aliases.remove(name).and_then(|loser| self.get_mut(loser)) {
            loser.aliases.retain(|alias| alias != name);
        }
        if let Some(stream) = self.get_mut(id).filter(|_| STANDARD_ALIASES.get(id.0) != Some(&name))
        {
            stream.aliases.push(name.into());
            self.aliases.insert(name.into(), id);
        }
    }

    /// An open input stream. Standard input flushes standard output before it waits.
    #[inline]
    pub fn input(&mut self, id: StreamId) -> Option<Reading<'_>> {
        let (stream, tied) = if id == StreamId::USER_INPUT {
            let [input, output, _] = &mut self.standard;
            (input, output.as_output())
        } else {
            (self.opened_mut(id)?, None)
        };
        let Channel::Input(input) = &mut stream.channel else { return None };
        Some(Reading { input, tied, gives_up: &|| false, max_bytes: usize::MAX })
    }

    /// An open output stream. Asking for standard error flushes standard output, to keep order.
    #[inline]
    pub fn output(&mut self, id: StreamId) -> Option<&mut Output> {
        if id == StreamId::USER_ERROR {
            // A broken standard output must not keep a message from being seen.
            self.user_output().flush_unasked();
        }
        self.get_mut(id)?.as_output()
    }

    pub fn user_input(&mut self) -> Reading<'_> {
        self.input(StreamId::USER_INPUT).expect("standard input is always open")
    }

    pub fn user_output(&mut self) -> &mut Output {
        self.output(StreamId::USER_OUTPUT).expect("standard output is always open")
    }

    pub fn user_error(&mut self) -> &mut Output {
        self.output(StreamId::USER_ERROR).expect("standard error is always open")
    }

    /// Flushes every output stream, and gives the first failure.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let streams = self.standard.iter_mut().chain(self.opened.values_mut());
        let results: Vec<_> = streams.filter_map(Stream::as_output).map(Output::flush).collect();
        results.into_iter().collect()
    }

    /// Like [`Output::flush_unasked`], for every output stream.
    pub fn flush_all_unasked(&mut self) {
        let streams = self.standard.iter_mut().chain(self.opened.values_mut());
        streams.filter_map(Stream::as_output).for_each(Output::flush_unasked);
    }

    pub fn memory_bytes(&self) -> usize {
        let standard: usize = self.standard.iter().map(Stream::memory_bytes).sum();
        let text = |(name, value): (&String, &Option<String>)| {
            size_of::<[String; 2]>() + name.len() + value.as_ref().map_or(0, String::len)
        };
        let variables: usize = self.environment.iter().map(text).sum();
        standard + self.idle_bytes + self.bytes_of(self.busy) + variables
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::System;
    use std::sync::{Arc, Mutex};

    /// A writer whose clones share what is written.
    #[derive(Clone, Default)]
    struct Capture(Arc<Mutex<Vec<u8>>>);

    impl Capture {
        fn take(&self) -> String {
            String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
        }
    }

    impl io::Write for Capture {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn standard_output_is_seen_before_input_waits_and_before_errors() {
        let (mut streams, seen) = (Streams::new(&System::default()), Capture::default());
        streams.replace_user_input(Input::from_reader(&b"Ann\r\nBob"[..]));
        streams.replace_user_output(Output::to_writer(seen.clone(), Buffering::Full));
        streams.replace_user_error(Output::to_writer(seen.clone(), Buffering::None));
        streams.user_output().write("Name? ").unwrap();
        assert_eq!(seen.take(), "");
        assert_eq!(streams.user_input().read_line().unwrap().unwrap(), "Ann");
        assert_eq!(seen.take(), "Name? ");
        streams.user_output().write("out ").unwrap();
        streams.user_error().write("error").unwrap();
        streams.user_output().write(" last").unwrap();
        drop(streams);
        assert_eq!(seen.take(), "out error last");
    }

    #[test]
    fn closing_reports_a_failed_write_and_restores_the_current_output() {
        let mut streams = Streams::new(&System::default());
        let full = streams.add(Output::to_writer(io::Cursor::new([0; 2]), Buffering::Full));
        streams.set_alias("log", full);
        streams.current_output = full;
        streams.output(full).unwrap().write("too long").unwrap();
        assert!(streams.close(full).is_err());
        assert_eq!(
            (streams.by_alias("log"), streams.current_output),
            (None, StreamId::USER_OUTPUT)
        );
    }
}
