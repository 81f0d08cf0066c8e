//! A small, fast Prolog with finite-domain constraints built in.

mod stream;
mod syntax;
mod term;
