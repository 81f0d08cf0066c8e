//! Errors and warnings as text for people.

use crate::compile::PredId;
use crate::database::SourceId;
use crate::machine::{Extension, Machine, Raised, Thrown};
use crate::syntax::{Span, SyntaxError, Variable, WriteOptions};

/// A stretch of a source.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Place {
    pub source: SourceId,
    pub span: Span,
}

/// Something to tell the user.
pub enum Problem {
    Syntax {
        source: SourceId,
        error: SyntaxError,
    },
    /// `place` is the clause or directive that was being loaded.
    Uncaught {
        raised: Raised,
        place: Option<Place>,
    },
    DirectiveFailed {
        place: Place,
    },
    /// `variables` are all those of the clause at `place`.
    Singletons {
        place: Place,
        variables: Vec<Variable>,
    },
    ClausesApart {
        place: Place,
        pred: PredId,
    },
    Redefined {
        place: Place,
        pred: PredId,
        earlier: SourceId,
    },
}

#[derive(Default)]
pub struct Messages {
    pub errors: usize,
}

impl Extension for Messages {}

pub fn report(machine: &mut Machine, problem: Problem) {
    let (place, text) = match problem {
        Problem::Syntax { source, error } => {
            (Some(Place { source, span: error.span }), format!("error: {}", error.cause))
        }
        Problem::Uncaught { raised, place } => match raised.thrown {
            Thrown::Ball(ball) => {
                let ball = machine.heap.restore(&ball);
                (place, format!("error: {}", machine.writer(WriteOptions::WRITEQ).text(ball)))
            }
            Thrown::Abort(abort) => (place, format!("error: {abort:?}")),
        },
        Problem::DirectiveFailed { place } => (Some(place), "warning: the directive failed".into()),
        Problem::Singletons { place, .. } => (Some(place), "warning: singleton variables".into()),
        Problem::ClausesApart { place, .. } => (Some(place), "warning: clauses apart".into()),
        Problem::Redefined { place, .. } => (Some(place), "warning: redefined".into()),
    };
    machine.state::<Messages>().errors += usize::from(text.starts_with("error"));
    let at = place.map_or(String::new(), |place| {
        let source = machine.db.source(place.source);
        format!("{}:{}: ", source.name, source.text[..place.span.start].matches('\n').count() + 1)
    });
    _ = machine.streams.user_error().write(&format!("{at}{text}\n"));
}
