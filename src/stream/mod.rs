//! Streams: files, the standard streams and memory, as one machine has them open.

mod access;
mod encoding;
mod input;
mod keys;
mod output;
mod pipe;
mod position;
mod replace;
mod standard_input;
mod table;

pub use access::Access;
pub use encoding::{Encoding, Format, Newline, decode, encode_like, splice};
pub use input::{EofAction, Input, Reading};
pub use keys::{key_by_key, stop_waiting_for_keys};
pub use output::{Buffering, Output};
pub use pipe::Pipe;
pub use position::Position;
pub use replace::replace_file;
pub use table::{Channel, Mode, Stream, StreamId, Streams};

/// The most text that one stream holds in memory, so that an endless line ends in an error.
const MAX_BUFFERED_BYTES: usize = 1 << 30;
