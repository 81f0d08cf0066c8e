//! Asking a query, and going through its answers.

use super::answer::no_variable;
use super::transfer::ToHeap;
use super::{Answer, Engine, Error, ErrorKind, Machine, Message, Term};
use crate::toplevel::Question;

/// A query that has not begun. [`Machine::query`] makes one.
#[derive(Debug)]
#[must_use = "a query runs only when its answers are asked for"]
pub struct Query<'machine> {
    pub(super) machine: &'machine mut Machine,
    pub(super) text: String,
    pub(super) values: Vec<(String, Term)>,
}

impl<'machine> Query<'machine> {
    /// Gives the variable called `name` a value. The value is never read as Prolog text, so it
    /// needs no quoting. Binding a name again replaces its value.
    pub fn bind(mut self, name: &str, value: impl Into<Term>) -> Query<'machine> {
        self.values.retain(|(earlier, _)| earlier != name);
        self.values.push((name.into(), value.into()));
        self
    }

    /// The first answer, or `None` if the query fails.
    pub fn once(self) -> Result<Option<Answer>, Error> {
        let mut answers = self.answers();
        let first = answers.next().transpose()?;
        answers.close().map(|()| first)
    }

    /// The answers, each found when it is asked for.
    pub fn answers(self) -> Answers<'machine> {
        let Query { machine, text, values } = self;
        let opened = machine.run(|engine| open(engine, &text, &values));
        let failure = opened.map(|question| machine.question = Some(question)).err();
        Answers { machine, failure }
    }
}

fn open(engine: &mut Engine, text: &str, values: &[(String, Term)]) -> Result<Question, Error> {
    let parsed = Question::parse(engine, "query", text).map_err(|report| {
        Error::reported(ErrorKind::Syntax, None, vec![Message::new(engine, &report)])
    })?;
    let (mut copier, top) = (ToHeap::new(engine), engine.heap.top());
    let pair = |(name, value): &(String, Term)| {
        let found = parsed.variables.iter().find(|(known, _)| known == name);
        Ok((found.ok_or_else(|| no_variable(name))?.1, copier.copy(engine, value)?))
    };
    let pairs = values.iter().map(pair).collect::<Result<Vec<_>, Error>>();
    for (variable, value) in pairs.inspect_err(|_| engine.release_heap(top))? {
        engine.unify(variable, value);
    }
    Ok(Question::open(engine, parsed))
}

impl<'machine> IntoIterator for Query<'machine> {
    type Item = Result<Answer, Error>;
    type IntoIter = Answers<'machine>;

    fn into_iter(self) -> Answers<'machine> {
        self.answers()
    }
}

/// The answers to a query. An error is the last item.
///
/// Dropping it gives up the rest, and runs the cleanup goals that are waiting.
#[derive(Debug)]
#[must_use = "a query runs only when its answers are asked for"]
pub struct Answers<'machine> {
    machine: &'machine mut Machine,
    /// Why the query could not begin.
    failure: Option<Error>,
}

impl Answers<'_> {
    /// Does what dropping does, and tells of an error in a cleanup goal.
    pub fn close(mut self) -> Result<(), Error> {
        self.failure.take().map_or_else(|| self.machine.close_question(), Err)
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Result<Answer, Error>> {
        let Some(mut question) = self.machine.question.take() else {
            return self.failure.take().map(Err);
        };
        let next = self.machine.run(|engine| match question.next(engine) {
            Ok(answer) => Ok(answer.map(|answer| Answer::new(engine, answer))),
            Err(raised) => Err(Error::raised(engine, raised)),
        });
        self.machine.question = Some(question);
        if !matches!(next, Ok(Some(_))) {
            // The first error is the one to tell.
            _ = self.machine.close_question();
        }
        next.transpose()
    }
}

impl std::iter::FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        _ = self.machine.close_question();
    }
}
