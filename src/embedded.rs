//! The Prolog files that are part of the binary: the libraries and the bundled programs.

pub struct Embedded {
    /// From the project's root, as in `prolog/sudoku.pl`.
    pub path: &'static str,
    pub text: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Libraries whose predicates are all built in, or are in a file of another name.
#[rustfmt::skip]
pub const BUILT_IN_LIBRARIES: &[&str] = &[
    "apply_macros", "dialect", "fastrw", "modules", "predicate_options", "prolog_versions", "backcomp", "between", "charsio", "clpz", "dcgs", "format",
    "iso_ext", "make", "pio", "prolog_stack", "system", "tabling",
    "md5", "sha",
];

/// Libraries that bring operators, or names that programs often mean for something else.
const IMPORTED_ONLY: &[&str] = &[
    "chr",
    "clpb",
    "clpq",
    "clpr",
    "json_convert",
    "persistency",
    "record",
    "settings",
    "simplex",
];

impl Embedded {
    /// The file's name without its folder and extension, which for a library is its module's.
    pub fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path).trim_end_matches(".pl")
    }

    /// Whether a library's predicates stay unknown until a program asks for it.
    pub fn needs_import(&self) -> bool {
        IMPORTED_ONLY.contains(&self.name())
    }

    /// A library's text, in parts that can be read without the others.
    pub fn sections(&self) -> impl Iterator<Item = &'static str> {
        let at = LIBRARIES.partition_point(|library| library.path < self.path);
        let ends = &SECTION_ENDS[FIRST_SECTIONS[at].into()..FIRST_SECTIONS[at + 1].into()];
        [0].iter()
            .chain(ends)
            .zip(ends)
            .map(|(&start, &end)| &self.text[start as usize..end as usize])
    }

    /// A library's `:- module(Name, Exports).`
    pub fn declaration(&self) -> &'static str {
        let rest = &self.text[self.text.find(":- module(").unwrap_or(0)..];
        &rest[..rest.find(").\n").map_or(rest.len(), |end| end + 2)]
    }
}

/// A predicate that a library exports. `EXPORTS` is sorted by name and arity, and holds no
/// pointers, which would have to be relocated at start-up.
pub struct Export {
    /// Where it starts and ends in `EXPORT_NAMES`.
    name: (u16, u16),
    /// Of its meta-specification, which follows the name.
    meta_length: u8,
    arity: u8,
    library: u8,
    /// A bit for each of its library's [`Embedded::sections`] that it needs.
    pub sections: u64,
}

impl Export {
    pub fn find(name: &str, arity: usize) -> Option<&'static Export> {
        Export::each(name, arity).first()
    }

    /// Libraries that must be imported may share a name, as `clpq` and `clpr` do.
    pub fn each(name: &str, arity: usize) -> &'static [Export] {
        let key = |export: &Export| (export.name(), export.arity());
        let rest = &EXPORTS[EXPORTS.partition_point(|export| key(export) < (name, arity))..];
        &rest[..rest.iter().take_while(|export| key(export) == (name, arity)).count()]
    }

    pub fn name(&self) -> &'static str {
        &EXPORT_NAMES[self.name.0.into()..self.name.1.into()]
    }

    pub fn meta(&self) -> &'static str {
        &EXPORT_NAMES[self.name.1.into()..][..self.meta_length.into()]
    }

    pub fn arity(&self) -> usize {
        self.arity.into()
    }

    pub fn library(&self) -> &'static Embedded {
        &LIBRARIES[usize::from(self.library)]
    }
}
