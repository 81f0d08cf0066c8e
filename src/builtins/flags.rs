//! Prolog flags.

use super::arguments::Out;
use crate::database::Unknown;
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, NativeCode, OccursCheck};
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Functor};

builtins! {
    /// The flag `Name` has `Value`.
    fn current_prolog_flag(machine, name: Out<Atom>, value: Cell) -> Flow {
        if let Some(name) = name.value {
            return match get(machine, name) {
                Some(found) => Ok(machine.unify(value, found).into()),
                None if machine.program.flags.iso => Err(Error::domain("prolog_flag", name)),
                None => Ok(Flow::Fail),
            };
        }
        let mut names: Vec<_> = READ_ONLY
            .iter()
            .chain(CHANGEABLE)
            .map(|name| machine.program.atoms.intern_pinned(name))
            .collect();
        let others: Vec<_> =
            machine.program.flags.others.keys().copied().filter(|other| !names.contains(other)).collect();
        names.extend(others);
        let pair = |name| get(machine, name).map(|value| machine.heap.cons(name.into(), value));
        let pairs = names.into_iter().filter_map(pair).collect();
        let wanted = machine.heap.cons(name.term, value);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// Gives the flag `Name` the value `Value`.
    fn set_prolog_flag(machine, name: Cell, value: Cell) {
        set(machine, name, value, !machine.program.flags.iso)
    }

    /// Like `set_prolog_flag/2`, for a flag of the program's own. With `keep(true)` among the
    /// `Options`, a flag that exists keeps its value.
    fn create_prolog_flag(machine, name: Atom, value: Cell, options: Vec<Cell>) {
        let keeps = |&option: &Cell| match machine.parts(option) {
            Some(("keep", &[on])) => machine.heap.deref(on) == Atom::TRUE.into(),
            _ => false,
        };
        Ok(options.iter().any(keeps) && get(machine, name).is_some()
            || set(machine, name.into(), value, true)?)
    }
}

const READ_ONLY: &[&str] = &[
    "bounded",
    "max_integer",
    "min_integer",
    "max_tagged_integer",
    "min_tagged_integer",
    "max_arity",
    "integer_rounding_function",
    "dialect",
    "version",
    "version_data",
    "unix",
    "windows",
];
const CHANGEABLE: &[&str] = &[
    "char_conversion",
    "debug",
    "unknown",
    "double_quotes",
    "iso",
    "occurs_check",
    "argv",
    "stack_limit",
    "cpu_count",
    "encoding",
    "optimise",
    "prefer_rationals",
    "rational_syntax",
    "max_rational_size",
    "max_rational_size_action",
    "back_quotes",
    "var_prefix",
    "character_escapes",
    "float_overflow",
    "float_zero_div",
    "float_undefined",
    "float_rounding",
    "determinism_error",
    "native_code",
];

/// Flags of SWI-Prolog that would change a result, each with the value that says what minipl does.
const NOT_HONOURED: &[(&str, &str)] = &[
    ("allow_dot_in_atom", "false"),
    ("allow_variable_name_as_functor", "false"),
    ("character_escapes_unicode", "false"),
    ("encoding", "utf8"),
    ("float_format", "~15|"),
    ("float_rounding", "to_nearest"),
    ("float_underflow", "ignore"),
    ("max_answers_for_subgoal", "infinite"),
    ("max_table_answer_size", "infinite"),
    ("max_table_subgoal_size", "infinite"),
    ("multiline_quoted", "true"),
    ("on_error", "print"),
    ("on_warning", "print"),
    ("print_write_options", "default"),
    ("protect_static_code", "false"),
    ("rational_syntax", "compatibility"),
    ("sandboxed_load", "false"),
    ("table_incremental", "false"),
    ("table_monotonic", "eager"),
    ("toplevel_mode", "backtracking"),
    ("toplevel_print_anon", "false"),
    ("write_attributes", "ignore"),
];

fn get(machine: &mut Machine, name: Atom) -> Option<Cell> {
    if let Some(value) = machine.program.flags.others.get(&name) {
        return Some(machine.heap.restore(value));
    }
    let (iso, syntax) = (machine.program.flags.iso, machine.dialect().options.flags);
    let (floats, rationals) = (machine.arithmetic.lenience, machine.arithmetic.rationals);
    let word = match machine.program.atoms.text(name) {
        "max_integer" => return Some(machine.heap.integer(i64::MAX)),
        "min_integer" => return Some(machine.heap.integer(i64::MIN)),
        "max_tagged_integer" => return Some(Cell::int(Cell::MAX_INT)),
        "min_tagged_integer" => return Some(Cell::int(Cell::MIN_INT)),
        "max_arity" if iso => return Some(Cell::size(Functor::MAX_ARITY)),
        "stack_limit" => return Some(Cell::size(machine.limits.stack_limit())),
        "cpu_count" => return Some(Cell::size(machine.host.cores().min(machine.limits.threads()))),
        "argv" => return Some(Cell::NIL),
        // That of the SWI-Prolog whose dialect this is, for programs that test it.
        "version" => return Some(Cell::int(90004)),
        "version_data" => {
            return Some(
                machine.term("swi", &[Cell::int(9), Cell::int(0), Cell::int(4), Cell::NIL]),
            );
        }
        "unix" if cfg!(unix) => "true",
        "windows" if cfg!(windows) => "true",
        "dialect" => "swi",
        "determinism_error" => "warning",
        "max_arity" => "unbounded",
        "integer_rounding_function" => "toward_zero",
        "encoding" => "utf8",
        "double_quotes" => syntax.double_quotes.name(),
        "back_quotes" => syntax.back_quotes.name(),
        "var_prefix" if syntax.var_prefix => "true",
        "character_escapes" if syntax.character_escapes => "true",
        "float_overflow" if floats.overflow => "infinity",
        "float_zero_div" if floats.zero_divisor => "infinity",
        "float_undefined" if floats.undefined => "nan",
        "float_overflow" | "float_zero_div" | "float_undefined" => "error",
        "float_rounding" => "to_nearest",
        "prefer_rationals" if rationals.preferred => "true",
        "rational_syntax" => "compatibility",
        "max_rational_size" => return rationals.max_size.map(Cell::size),
        "max_rational_size_action" if rationals.overflow_to_float => "float",
        "max_rational_size_action" => "error",
        "unknown" => ["error", "warning", "fail"]
            [machine.program.db.unknown(machine.source_module()) as usize],
        "iso" if iso => "true",
        "native_code" if machine.native_code() == NativeCode::Never => "false",
        "native_code" => "true",
        "occurs_check" => ["false", "true", "error"][machine.occurs_check() as usize],
        "debug" | "char_conversion" if iso => "off",
        "bounded" | "debug" | "char_conversion" | "iso" | "var_prefix" | "character_escapes"
        | "optimise" | "prefer_rationals" => "false",
        _ => return None,
    };
    Some(machine.atom(word))
}

fn set(machine: &mut Machine, flag: Cell, value: Cell, may_create: bool) -> Result<bool> {
    if value.is_var() {
        return Err(Error::instantiation());
    }
    let Goal { module, term: flag } = machine.strip_module(machine.source_module(), flag)?;
    let name = flag.as_atom().ok_or_else(|| Error::expected("atom", flag))?;
    if !may_create && get(machine, name).is_none() {
        return Err(Error::domain("prolog_flag", flag));
    }
    let culprit = machine.heap.compound(Atom::PLUS, &[flag, value]);
    let bad_value = || Error::domain("flag_value", culprit);
    let word = value.as_atom().map_or("", |word| machine.program.atoms.text(word));
    match (machine.program.atoms.text(name), word) {
        (fixed, _) if READ_ONLY.contains(&fixed) => {
            return Err(Error::permission("modify", "flag", flag));
        }
        ("double_quotes", _) => {
            machine.program.db[module].syntax.double_quotes =
                TextAs::from_name(word).ok_or_else(bad_value)?
        }
        ("unknown", "error") => machine.program.db[module].unknown = Some(Unknown::Error),
        ("unknown", "warning") => machine.program.db[module].unknown = Some(Unknown::Warning),
        ("unknown", "fail") => machine.program.db[module].unknown = Some(Unknown::Fail),
        ("iso", "true" | "false") => machine.set_iso(word == "true"),
        ("native_code", "false") => machine.set_native_code(NativeCode::Never),
        ("native_code", "true") => {
            machine.set_native_code(NativeCode::WhenHot);
            if machine.native_code() == NativeCode::Never {
                machine.warn_not_honoured("the flag `native_code`, in this build,");
            }
        }
        ("native_code", _) => return Err(bad_value()),
        ("occurs_check", "false") => machine.set_occurs_check(OccursCheck::Off),
        ("occurs_check", "true") => machine.set_occurs_check(OccursCheck::Fail),
        ("occurs_check", "error") => machine.set_occurs_check(OccursCheck::Error),
        ("back_quotes", "symbol_char") => {
            machine.warn_not_honoured("`back_quotes` as `symbol_char`")
        }
        ("back_quotes", _) => {
            machine.program.db[module].syntax.back_quotes =
                TextAs::from_name(word).ok_or_else(bad_value)?
        }
        ("var_prefix", "true" | "false") => {
            machine.program.db[module].syntax.var_prefix = word == "true"
        }
        ("character_escapes", "true" | "false") => {
            machine.program.db[module].syntax.character_escapes = word == "true"
        }
        ("float_overflow", "error" | "infinity") => {
            machine.arithmetic.lenience.overflow = word != "error"
        }
        ("float_zero_div", "error" | "infinity") => {
            machine.arithmetic.lenience.zero_divisor = word != "error"
        }
        ("float_undefined", "error" | "nan") => {
            machine.arithmetic.lenience.undefined = word != "error"
        }
        ("stack_limit", _) => {
            let bytes = machine.evaluate(value)?.to_f64();
            if bytes < 1.0 {
                return Err(bad_value());
            }
            if bytes as usize > machine.limits.memory() {
                machine.warn_not_honoured("a `stack_limit` above the memory limit");
            }
            machine.limits.stacks = Some(bytes as usize);
        }
        ("prefer_rationals", "true" | "false") => {
            machine.arithmetic.rationals.preferred = word == "true"
        }
        ("max_rational_size", "infinite") => machine.arithmetic.rationals.max_size = None,
        ("max_rational_size", _) => {
            let bytes = value.as_int().and_then(|bytes| bytes.try_into().ok());
            machine.arithmetic.rationals.max_size = Some(bytes.ok_or_else(bad_value)?)
        }
        ("max_rational_size_action", "error" | "float") => {
            machine.arithmetic.rationals.overflow_to_float = word == "float"
        }
        ("prefer_rationals" | "max_rational_size_action", _) => return Err(bad_value()),
        ("unknown" | "iso" | "occurs_check" | "var_prefix" | "character_escapes", _)
        | ("float_overflow" | "float_zero_div" | "float_undefined", _) => return Err(bad_value()),
        ("determinism_error", word) if !["error", "warning", "silent"].contains(&word) => {
            return Err(bad_value());
        }
        ("debug" | "char_conversion", word) if !["on", "off", "true", "false"].contains(&word) => {
            return Err(bad_value());
        }
        (text, word) => {
            let abbreviates = |part| matches!(machine.parts(part), Some(("max_depth", &[depth])) if machine.heap.deref(depth) != Cell::int(0));
            if NOT_HONOURED.iter().any(|&(flag, usual)| flag == text && usual != word)
                || text == "answer_write_options" && machine.heap.contains(value, abbreviates)
            {
                machine.warn_not_honoured(&format!("the flag `{text}`"));
            }
            machine.program.atoms.pin(name);
            let record = machine.hold(value);
            let old = machine.program.flags.others.insert(name, record);
            machine.program.release(&old);
        }
    }
    Ok(true)
}
