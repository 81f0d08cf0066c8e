//! Prolog as text: tokens, operators, the reader and the writer.

pub mod chars;
mod error;
mod lexemes;
mod lexer;
mod mistakes;
mod number;
mod operators;
mod parser;
mod quoted;
mod reader;
mod spans;
#[cfg(test)]
mod tests;
mod writer;

pub use error::SyntaxError;
pub use lexemes::{Lexeme, lexemes};
pub use lexer::{comments, seek_stop};
pub use number::{parse_number, write_number};
pub use operators::{Declaration, Fixity, Moment, Operator, OperatorTable, Operators, Specifier};
pub use reader::{ReadOptions, ReadTerm, Reader, SyntaxFlags, TextAs, Variable};
pub use spans::{Edit, Shape, Span, SubtermSpans};
pub use writer::{CodesAsText, WriteOptions, Writer, numbered_variable_name};
