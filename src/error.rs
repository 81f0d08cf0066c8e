//! What a goal can raise: one constructor for each standard error, and the ways to abort.

use crate::term::{Atom, Atoms, Cell, Functor, Heap, Number};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a computation must end. No `catch/3` can swallow these.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Abort {
    Halt(i32),
    Interrupt,
    TimeLimit,
    InferenceLimit,
    /// `abort/0`, or the tracer's abort.
    Requested,
    /// Nobody reads standard output any more.
    ClosedPipe,
}

/// Why an error was raised, where its term alone does not say. No program sees it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cause {
    /// A variable that is to be labeled has no finite domain.
    UnboundedDomain,
    /// A constrained variable was unified with what is no integer.
    Constrained,
    /// The system found no such file, which is all that its message says.
    NoSuchFile,
}

/// An error on its way from a builtin to the machine. It may point into the heap, so it must be
/// raised before the heap is cut back or collected.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: Kind,
    cause: Option<Cause>,
    message: Option<String>,
    function: Option<(&'static str, usize)>,
    context: Option<Cell>,
}

#[derive(Debug)]
enum Kind {
    /// `error(Name(Words..., Culprit), Context)`.
    Standard {
        name: &'static str,
        words: [Option<&'static str>; 2],
        culprit: Culprit,
    },
    /// `error(Formal, Context)`.
    Formal(Cell),
    Ball(Cell),
    Abort(Abort),
}

/// The value that an error is about.
#[derive(Debug)]
pub enum Culprit {
    None,
    Term(Cell),
    Number(Number),
    Indicator(Functor),
}

impl From<Cell> for Culprit {
    fn from(term: Cell) -> Culprit {
        Culprit::Term(term)
    }
}

impl From<Atom> for Culprit {
    fn from(atom: Atom) -> Culprit {
        Culprit::Term(atom.into())
    }
}

impl From<&Number> for Culprit {
    fn from(number: &Number) -> Culprit {
        Culprit::Number(number.clone())
    }
}

impl From<Functor> for Culprit {
    fn from(functor: Functor) -> Culprit {
        Culprit::Indicator(functor)
    }
}

impl From<Abort> for Error {
    fn from(abort: Abort) -> Error {
        Error::new(Kind::Abort(abort))
    }
}

impl Error {
    #[cold]
    fn new(kind: Kind) -> Error {
        Error(Box::new(Details { kind, cause: None, message: None, function: None, context: None }))
    }

    fn standard(name: &'static str, word: Option<&'static str>, culprit: Culprit) -> Error {
        Error::new(Kind::Standard { name, words: [word, None], culprit })
    }

    pub fn as_abort(&self) -> Option<Abort> {
        if let Kind::Abort(abort) = self.0.kind { Some(abort) } else { None }
    }

    /// The argument of an `evaluation_error`.
    pub fn evaluation_fault(&self) -> Option<&'static str> {
        if let Kind::Standard { name: "evaluation_error", words, .. } = self.0.kind {
            words[0]
        } else {
            None
        }
    }

    /// The term, if it is thrown just as it is.
    pub fn as_ball(&self) -> Option<Cell> {
        if let Kind::Ball(ball) = self.0.kind { Some(ball) } else { None }
    }

    pub fn instantiation() -> Error {
        Error::standard("instantiation_error", None, Culprit::None)
    }

    pub fn uninstantiation(culprit: Cell) -> Error {
        Error::standard("uninstantiation_error", None, culprit.into())
    }

    pub fn type_(expected: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::standard("type_error", Some(expected), culprit.into())
    }

    /// An instantiation error if the dereferenced `culprit` is unbound, and else a type error.
    pub fn expected(expected: &'static str, culprit: Cell) -> Error {
        if culprit.is_var() { Error::instantiation() } else { Error::type_(expected, culprit) }
    }

    pub fn domain(domain: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::standard("domain_error", Some(domain), culprit.into())
    }

    /// An instantiation error if the dereferenced `culprit` is unbound, and else a domain error.
    pub fn outside(domain: &'static str, culprit: Cell) -> Error {
        if culprit.is_var() { Error::instantiation() } else { Error::domain(domain, culprit) }
    }

    pub fn existence(kind: &'static str, culprit: impl Into<Culprit>) -> Error {
        Error::standard("existence_error", Some(kind), culprit.into())
    }

    pub fn permission(
        action: &'static str,
        kind: &'static str,
        culprit: impl Into<Culprit>,
    ) -> Error {
        let words = [Some(action), Some(kind)];
        Error::new(Kind::Standard { name: "permission_error", words, culprit: culprit.into() })
    }

    pub fn representation(limit: &'static str) -> Error {
        Error::standard("representation_error", Some(limit), Culprit::None)
    }

    pub fn evaluation(what: &'static str) -> Error {
        Error::standard("evaluation_error", Some(what), Culprit::None)
    }

    pub fn resource(resource: &'static str) -> Error {
        Error::standard("resource_error", Some(resource), Culprit::None)
    }

    pub fn out_of_memory() -> Error {
        Error::resource("memory")
    }

    pub fn syntax(what: &'static str) -> Error {
        Error::standard("syntax_error", Some(what), Culprit::None)
    }

    /// `error(Formal, Context)`, for a formal term that has no constructor here.
    pub fn formal(formal: Cell) -> Error {
        Error::new(Kind::Formal(formal))
    }

    /// What `throw/1` raises.
    pub fn ball(ball: Cell) -> Error {
        Error::new(Kind::Ball(ball))
    }

    pub fn caused_by(mut self, cause: Cause) -> Error {
        self.0.cause = Some(cause);
        self
    }

    pub fn cause(&self) -> Option<Cause> {
        self.0.cause
    }

    /// Adds words for people, which nothing may depend on, as the second argument of `context/2`.
    pub fn because(mut self, message: impl Into<String>) -> Error {
        self.0.message = Some(message.into());
        self
    }

    /// Gives the error this second argument, in the place of `context/2`.
    pub fn in_context(mut self, context: Cell) -> Error {
        self.0.context = Some(context);
        self
    }

    /// The words of [`Error::because`], if the term will have no room for them.
    pub fn aside(&self) -> Option<String> {
        self.0.context.and(self.0.message.clone())
    }

    /// Blames an arithmetic function, and not the predicate that evaluated it.
    pub fn in_function(mut self, name: &'static str, arity: usize) -> Error {
        self.0.function.get_or_insert((name, arity));
        self
    }

    /// The ball that `catch/3` sees when `predicate` raises this error.
    pub fn into_ball(
        self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        predicate: Option<Functor>,
    ) -> std::result::Result<Cell, Abort> {
        let Details { kind, message, function, context, .. } = *self.0;
        let formal = match kind {
            Kind::Abort(abort) => return Err(abort),
            Kind::Ball(ball) => return Ok(ball),
            Kind::Formal(formal) => formal,
            Kind::Standard { name, words, culprit } => {
                let mut args: Vec<Cell> =
                    words.iter().flatten().map(|word| atoms.intern(word).into()).collect();
                args.extend(match culprit {
                    Culprit::None => None,
                    Culprit::Term(term) => Some(term),
                    Culprit::Number(number) => Some(heap.number(&number)),
                    Culprit::Indicator(functor) => Some(heap.indicator(functor)),
                });
                heap.callable(atoms.intern(name), &args)
            }
        };
        if let Some(context) = context {
            return Ok(heap.compound(Atom::ERROR, &[formal, context]));
        }
        let place = match (function, predicate) {
            (Some((name, arity)), _) => heap.indicator(Functor::new(atoms.intern(name), arity)),
            (None, Some(predicate)) => {
                let indicator = heap.indicator(predicate);
                heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), indicator])
            }
            (None, None) => heap.new_var(),
        };
        let message = message.map_or_else(|| heap.new_var(), |text| atoms.intern(&text).into());
        let context = heap.compound(atoms.intern("context"), &[place, message]);
        Ok(heap.compound(Atom::ERROR, &[formal, context]))
    }
}
