//! Streams: files, the standard streams and memory, as one machine has them open.

mod access;
mod encoding;
mod input;
mod output;
mod pipe;
mod position;
mod table;

pub use access::Access;
pub use encoding::{Encoding, Format, Newline, decode, encode_like, splice};
pub use input::{EofAction, Input, Reading};
pub use output::{Buffering, Output};
pub use position::Position;
pub use table::{Channel, Stream, StreamId, Streams};

use pipe::Pipe;

/// The most text that one stream holds in memory, so that an endless line ends in an error.
const MAX_BUFFERED_BYTES: usize = 1 << 30;
