//! The name of each kind of report. Tools match on these, so one never changes.

macro_rules! codes {
    ($($code:ident $name:literal,)*) => {
        /// `docs/messages.md` says what each stands for.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Code { $($code,)* }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

codes! {
    Syntax "syntax",
    BadClause "bad-clause",
    BadQuery "bad-query",
    UnknownPredicate "unknown-predicate",
    UndefinedExport "undefined-export",
    Singleton "singleton",
    EarlyStop "early-stop",
    DoubleStop "double-stop",
    JoinedFact "joined-fact",
    HyphenInName "hyphen-in-name",
    DirectiveAsFact "directive-as-fact",
    NeverTrue "never-true",
    AlwaysTrue "always-true",
    Unreachable "unreachable",
    Discontiguous "discontiguous",
    Redefined "redefined",
    GoalFailed "goal-failed",
    NotHonoured "not-honoured",
    Unbound "unbound",
    UnboundedDomain "unbounded-domain",
    AlreadyBound "already-bound",
    WrongValue "wrong-value",
    NotANumber "not-a-number",
    Arithmetic "arithmetic",
    MissingFile "missing-file",
    MissingLibrary "missing-library",
    MissingStream "missing-stream",
    Missing "missing",
    NotAllowed "not-allowed",
    Format "format",
    InputOutput "input-output",
    Representation "representation",
    Assertion "assertion",
    Uncaught "uncaught",
    OutOfMemory "out-of-memory",
    Resource "resource",
    TimeLimit "time-limit",
    InferenceLimit "inference-limit",
    Interrupted "interrupted",
    CutShort "cut-short",
    NoTests "no-tests",
    BadScript "bad-script",
    Flatzinc "flatzinc",
    Message "message",
}

impl Code {
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_code() {
        let (_, table) = include_str!("../../docs/messages.md").split_once("| code |").unwrap();
        let names =
            table.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0));
        assert_eq!(names.collect::<Vec<_>>(), super::NAMES);
    }
}
