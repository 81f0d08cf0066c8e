//! Telling what was typed at the prompt: queries, program text, or only the start of either.

use crate::compile::ModuleId;
use crate::database::{Definition, SourceId};
use crate::machine::Machine;
use crate::syntax::{Reader, seek_stop};
use crate::term::{Atom, Cell, Functor, Term};

#[derive(PartialEq, Debug)]
pub enum Entry {
    /// Only layout and comments.
    Blank,
    Incomplete,
    Queries(Vec<String>),
    Program {
        clauses: usize,
    },
}

impl Entry {
    pub fn of(machine: &mut Machine, text: &str) -> Entry {
        let (top, dialect) = (machine.heap.top(), machine.dialect());
        let (mut reader, mut offset, mut queries) = (Reader::default(), 0, Vec::new());
        let (mut has_rule, mut facts) = (false, 0);
        loop {
            let end = match machine.read(&mut reader, dialect, text, offset) {
                Ok(None) => break,
                Ok(Some(read)) => {
                    has_rule |= matches!(
                        machine.heap.view(read.term),
                        Term::Compound(Atom::NECK | Atom::GRAMMAR_ARROW | Atom::RULE_ARROW, _)
                    );
                    facts += usize::from(is_new_fact(machine, read.term));
                    read.span.end
                }
                // An open quote takes in every line that follows, so an empty one ends the wait.
                Err(error)
                    if error.incomplete && !text.trim_end_matches(' ').ends_with(".\n\n") =>
                {
                    return Entry::Incomplete;
                }
                Err(error) => {
                    has_rule |=
                        [":-", "-->"].iter().any(|neck| text[offset..error.resume].contains(neck))
                            && !queries.is_empty();
                    error.resume
                }
            };
            queries.push(text[offset..end].trim_start_matches('\n').to_owned());
            offset = end;
            machine.release_heap(top);
        }
        match queries.len() {
            0 => Entry::Blank,
            clauses if has_rule || clauses > 1 && facts == clauses => Entry::Program { clauses },
            _ => Entry::Queries(queries),
        }
    }
}

/// An entry that arrives a line at a time. It is read again only once a line may have ended it.
#[derive(Default)]
pub struct Gathering {
    pub text: String,
    /// While a clause is open: the offset before which it has no full stop.
    searched: Option<usize>,
}

impl Gathering {
    /// `line` ends in a newline.
    pub fn add(&mut self, machine: &mut Machine, line: &str) -> Entry {
        self.text += line;
        let options = machine.dialect().options;
        if let Some(searched) = self.searched.as_mut().filter(|_| !self.text.ends_with(".\n\n"))
            && let Err(passed) = seek_stop(
                &mut machine.heap,
                &mut machine.program.atoms,
                options,
                &self.text[*searched..],
            )
        {
            *searched += passed;
            return Entry::Incomplete;
        }
        let entry = Entry::of(machine, &self.text);
        self.searched = (entry == Entry::Incomplete).then_some(0);
        entry
    }
}

/// Whether `term` could be a fact, and as a query could only raise an error.
pub fn is_new_fact(machine: &mut Machine, term: Cell) -> bool {
    let is_plain = |functor: &Functor| functor.name() != Atom::QUERY && functor.arity() > 0;
    machine.heap.functor(term).filter(is_plain).is_some_and(|functor| {
        let Some(pred) = machine.known_predicate(ModuleId::USER, functor) else { return true };
        let pred = machine.resolve(pred);
        machine.program.db[pred].definition == Definition::Unknown
    })
}

/// The program text that has been typed in.
#[derive(Default)]
pub struct Typed {
    owner: Option<SourceId>,
}

impl Typed {
    /// Makes `text` a source. Its clauses join those typed before it, unless it `starts_anew`:
    /// then they replace them, predicate by predicate.
    pub fn add(&mut self, machine: &mut Machine, text: &str, starts_anew: bool) -> SourceId {
        let source = machine.program.db.add_source("user".into(), text);
        self.owner = self.owner.filter(|_| !starts_anew).or(Some(source));
        machine.program.db.source_mut(source).owner = self.owner.unwrap_or(source);
        source
    }
}
