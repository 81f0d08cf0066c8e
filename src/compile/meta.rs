//! Meta-specifications: which arguments of a predicate are goals.

/// What a predicate does with one argument.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mode {
    /// Calls it with this many more arguments.
    Closure(usize),
    /// Calls it as a goal, past any `Variable^`.
    Existential,
    /// Calls it as a grammar body.
    Grammar,
    /// Needs to know its module.
    Qualified,
    /// A mark such as `+`, which only documents.
    Data(&'static str),
}

impl Mode {
    pub fn from_word(word: &str) -> Mode {
        match word {
            "^" => Mode::Existential,
            "//" => Mode::Grammar,
            ":" => Mode::Qualified,
            _ => word.parse().map(Mode::Closure).unwrap_or_else(|_| {
                let marks = ["+", "-", "*", "@", "++", "--"];
                Mode::Data(marks.into_iter().find(|mark| *mark == word).unwrap_or("?"))
            }),
        }
    }

    /// How it is written, or else the count of a closure.
    pub fn word(self) -> Result<&'static str, usize> {
        match self {
            Mode::Closure(added) => Err(added),
            Mode::Existential => Ok("^"),
            Mode::Grammar => Ok("//"),
            Mode::Qualified => Ok(":"),
            Mode::Data(mark) => Ok(mark),
        }
    }
}

/// A mode for each argument.
#[derive(Clone, PartialEq, Debug)]
pub struct MetaSpec(pub Box<[Mode]>);

impl MetaSpec {
    /// From modes with spaces between them, as in `0 ? 0`. There is none for no modes.
    pub fn parse(words: &str) -> Option<MetaSpec> {
        (!words.is_empty()).then(|| MetaSpec(words.split(' ').map(Mode::from_word).collect()))
    }

    /// The arguments that arrive qualified with the caller's module, as a mask.
    pub fn qualified(&self) -> u32 {
        let modes = self.0.iter().take(32).rev();
        modes.fold(0, |mask, mode| mask << 1 | u32::from(!matches!(mode, Mode::Data(_))))
    }
}
