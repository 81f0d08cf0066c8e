//! A small, fast Prolog with finite-domain constraints built in.

mod fd;
mod stream;
mod syntax;
mod term;
