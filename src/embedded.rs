//! The Prolog files that are part of the binary: the libraries and the bundled programs.

pub struct Embedded {
    /// From the project's root, as in `prolog/sudoku.pl`.
    pub path: &'static str,
    pub text: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

impl Embedded {
    /// The file's name without its folder and extension, which for a library is its module's.
    pub fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path).trim_end_matches(".pl")
    }

    /// A library's `:- module(Name, Exports).`
    pub fn declaration(&self) -> &'static str {
        let rest = &self.text[self.text.find(":- module(").unwrap_or(0)..];
        &rest[..rest.find(").\n").map_or(rest.len(), |end| end + 2)]
    }
}
