//! Atoms and the table that names them.

use super::Cell;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// An interned name. The first 128 are the ASCII characters, then come the well-known atoms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(u32);

const ASCII: usize = 128;

macro_rules! character_atoms {
    ($($name:ident $text:literal,)*) => {
        impl Atom { $(pub const $name: Atom = Atom($text as u32);)* }
    };
}

macro_rules! well_known_atoms {
    ($($name:ident $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }
        impl Atom { $(pub const $name: Atom = Atom(ASCII as u32 + Position::$name as u32);)* }
        const WELL_KNOWN: &[&str] = &[$($text,)*];
    };
}

character_atoms! {
    BAR '|', CARET '^', COLON ':', COMMA ',', CUT '!', DOT '.', EQUAL '=',
    GREATER '>', GUARD '$', LESS '<', MINUS '-', PLUS '+', SEMICOLON ';', SLASH '/', STAR '*',
}

well_known_atoms! {
    NIL "[]", CURLY "{}", NECK ":-", QUERY "?-", GRAMMAR_ARROW "-->", RULE_ARROW "=>",
    ARROW "->", SOFT_ARROW "*->", NOT_PROVABLE "\\+", DOUBLE_SLASH "//",
    TRUE "true", FALSE "false", FAIL "fail", CALL "call", ERROR "error", IS "is",
    NOT_UNIFIABLE "\\=", IDENTICAL "==", NOT_IDENTICAL "\\==", BEFORE "@<", AFTER "@>",
    NOT_AFTER "@=<", NOT_BEFORE "@>=", SAME_VALUE "=:=", OTHER_VALUE "=\\=", AT_MOST "=<",
    AT_LEAST ">=", VAR "var", NONVAR "nonvar", ATOM "atom", NUMBER "number", ATOMIC "atomic",
    COMPOUND "compound", CALLABLE "callable", INTEGER "integer", FLOAT "float", NOT "not",
    ONCE "once", IGNORE "ignore", FORALL "forall", FINDALL "findall", CUT_TO "$cut", MARK "$mark",
    TRACE "trace", ATT "att", WAKE "$wake", INTERPRET "$interpret",
    USER "user", SYSTEM "system", END_OF_FILE "end_of_file", NUMBERED_VAR "$VAR",
    NO_VALUE "$no_value", DIF "dif", WAITING "waiting", DICT "$dict", FIELD "$dot", ROW "row",
    CATCH "catch", RESET "reset", CALL_CONTINUATION "call_continuation", FRAME "$cont", RET "ret",
}

impl Atom {
    /// The atoms that are the same in every machine.
    pub fn well_known() -> impl Iterator<Item = Atom> {
        (0..ASCII + WELL_KNOWN.len()).map(Atom::from_index)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(super) const fn from_index(index: usize) -> Atom {
        Atom(index as u32)
    }
}

struct Entry {
    text: Box<str>,
    /// The first bytes, padded with zeros, which mostly decide an alphabetical order.
    prefix: u64,
    /// The most that this holds stands for any more.
    characters: u32,
    life: Life,
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Free,
    Collectable,
    Pinned,
}

/// The names of one machine's atoms.
///
/// An atom is freed once no term mentions it, so a Rust table that keeps one from goal to goal
/// must [`pin`](Atoms::pin) it.
pub struct Atoms {
    entries: Vec<Entry>,
    /// Each with its hash, so that growing need not visit every text.
    lookup: HashTable<(Atom, u32)>,
    hasher: foldhash::fast::RandomState,
    free: Vec<Atom>,
    bytes: usize,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms = Atoms {
            entries: Vec::with_capacity(1500),
            lookup: HashTable::with_capacity(1500),
            hasher: Default::default(),
            free: Vec::new(),
            bytes: 0,
        };
        for code in 0..ASCII as u8 {
            atoms.intern_pinned(char::from(code).encode_utf8(&mut [0; 4]));
        }
        for text in WELL_KNOWN {
            atoms.intern_pinned(text);
        }
        debug_assert_eq!(atoms.entries.len(), ASCII + WELL_KNOWN.len(), "an atom is listed twice");
        atoms
    }
}

impl Atoms {
    /// What an atom costs beside its text.
    const OVERHEAD: usize = size_of::<Entry>() + 24;

    pub fn intern(&mut self, text: &str) -> Atom {
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(text) as u32;
        let is_it = |&(atom, other): &(Atom, u32)| other == hash && self.text(atom) == text;
        if let Some(&(atom, _)) = self.lookup.find(widened(hash), is_it) {
            return atom;
        }
        let count = if text.is_ascii() { text.len() } else { text.chars().count() };
        let entry = Entry {
            text: text.into(),
            prefix: text
                .bytes()
                .chain([0; 8])
                .take(8)
                .fold(0, |prefix, byte| prefix << 8 | u64::from(byte)),
            characters: count.try_into().unwrap_or(u32::MAX),
            life: Life::Collectable,
        };
        let atom = self.free.pop().unwrap_or(Atom::from_index(self.entries.len()));
        match self.entries.get_mut(atom.index()) {
            Some(freed) => *freed = entry,
            None => self.entries.push(entry),
        }
        self.lookup.insert_unique(widened(hash), (atom, hash), |&(_, hash)| widened(hash));
        self.bytes += text.len() + Atoms::OVERHEAD;
        atom
    }

    #[inline]
    pub fn compare(&self, left: Atom, right: Atom) -> std::cmp::Ordering {
        let (left, right) = (&self.entries[left.index()], &self.entries[right.index()]);
        left.prefix.cmp(&right.prefix).then_with(|| left.text.cmp(&right.text))
    }

    /// The atom of one character.
    #[inline]
    pub fn character(&mut self, character: char) -> Atom {
        if character.is_ascii() {
            return Atom(character as u32);
        }
        self.intern(character.encode_utf8(&mut [0; 4]))
    }

    pub fn intern_pinned(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        self.pin(atom);
        atom
    }

    /// Keeps `atom` for as long as the table lives.
    pub fn pin(&mut self, atom: Atom) {
        self.entries[atom.index()].life = Life::Pinned;
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        &self.entries[atom.index()].text
    }

    /// How many characters it has, unless that is too many to remember.
    pub fn length(&self, atom: Atom) -> Option<usize> {
        Some(self.entries[atom.index()].characters)
            .filter(|&count| count < u32::MAX)
            .map(|count| count as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = Atom> {
        let in_use = self.entries.iter().enumerate().filter(|(_, entry)| entry.life != Life::Free);
        in_use.map(|(index, _)| Atom::from_index(index))
    }

    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes
    }

    /// Starts a collection, with no atom marked.
    pub fn marks(&self) -> AtomMarks {
        AtomMarks(vec![false; self.entries.len()])
    }

    /// Whether [`Atoms::sweep`] would keep `atom`.
    pub fn survives(&self, atom: Atom, marks: &AtomMarks) -> bool {
        self.entries[atom.index()].life == Life::Pinned || marks.0[atom.index()]
    }

    /// Frees every atom that is neither marked nor pinned.
    pub fn sweep(&mut self, marks: &AtomMarks) {
        // In the order of the entries, which is mostly that of their texts in memory.
        let mut is_kept = vec![true; self.entries.len()];
        for (index, entry) in self.entries.iter_mut().enumerate().rev() {
            if entry.life == Life::Collectable && !marks.0[index] {
                self.bytes -= entry.text.len() + Atoms::OVERHEAD;
                *entry = Entry { text: Box::default(), prefix: 0, characters: 0, life: Life::Free };
                self.free.push(Atom::from_index(index));
                is_kept[index] = false;
            }
        }
        self.lookup.retain(|(atom, _)| is_kept[atom.index()]);
    }
}

/// The atoms that a collection has found in use.
pub struct AtomMarks(Vec<bool>);

impl AtomMarks {
    /// Marks whatever the cells seem to name. A raw word that looks like an atom only delays
    /// that atom's release.
    pub fn mark(&mut self, cells: &[Cell]) {
        for atom in cells.iter().filter_map(|cell| cell.mentioned_atom()) {
            if let Some(mark) = self.0.get_mut(atom.index()) {
                *mark = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_have_their_names() {
        let mut atoms = Atoms::default();
        assert_eq!(atoms.text(Atom::NECK), ":-");
        assert_eq!(atoms.intern("+"), Atom::PLUS);
    }

    #[test]
    fn a_sweep_keeps_marked_and_pinned_atoms_only() {
        let mut atoms = Atoms::default();
        let (marked, pinned) = (atoms.intern("marked"), atoms.intern_pinned("pinned"));
        let dead = atoms.intern("dead");
        let mut marks = atoms.marks();
        marks.mark(&[Cell::atom(marked)]);
        atoms.sweep(&marks);
        assert_eq!((atoms.intern("marked"), atoms.intern("pinned")), (marked, pinned));
        assert_eq!(atoms.intern("fresh"), dead);
    }
}
