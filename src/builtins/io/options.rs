//! Lists of options, with the standard's errors.

use crate::compile::ModuleId;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell};

/// One `Name(Value)` or `Name = Value` of a list, or a pair of a dict.
#[derive(Clone, Copy)]
pub struct Setting {
    name: Atom,
    /// Dereferenced.
    pub value: Cell,
    whole: Cell,
    /// What the standard calls the options of this builtin, such as `write_option`.
    domain: &'static str,
}

/// The items of a proper list, none of them unbound.
pub(super) fn bound_items(machine: &Machine, list: Cell) -> Result<Vec<Cell>> {
    let (items, end) = machine.heap.list_items(list);
    if end.is_var() || items.iter().any(|item| item.is_var()) {
        return Err(Error::instantiation());
    }
    if end == Cell::NIL { Ok(items) } else { Err(Error::type_("list", list)) }
}

pub fn settings(machine: &Machine, list: Cell, domain: &'static str) -> Result<Vec<Setting>> {
    let heap = &machine.heap;
    if let Some(dict) = heap.as_dict(list) {
        let setting = |[key, value]: [Cell; 2]| {
            let name = key.as_atom().ok_or_else(|| Error::domain(domain, list))?;
            Ok(Setting { name, value, whole: list, domain })
        };
        return dict.to_vec().into_iter().map(setting).collect();
    }
    let setting = |whole| {
        let (name, value) =
            match (heap.functor(whole).map(|functor| functor.name()), heap.args(whole)) {
                (Some(Atom::EQUAL), &[name, value]) if !machine.program.flags.iso => {
                    (heap.deref(name).as_atom(), value)
                }
                (name, &[value]) => (name, value),
                _ => (None, whole),
            };
        let name = name.ok_or_else(|| Error::domain(domain, whole))?;
        Ok(Setting { name, value: heap.deref(value), whole, domain })
    };
    bound_items(machine, list)?.into_iter().map(setting).collect()
}

impl Setting {
    pub fn name(self, machine: &Machine) -> &str {
        machine.program.atoms.text(self.name)
    }

    pub fn rejected(self) -> Error {
        if self.value.is_var() {
            Error::instantiation()
        } else {
            Error::domain(self.domain, self.whole)
        }
    }

    /// An option that is not known is an error only by the standard. Otherwise it is passed over,
    /// as one list often serves several predicates; but with a warning if it is among the names in
    /// `lacking`, which would change the result in SWI-Prolog.
    pub fn unknown(self, machine: &mut Machine, lacking: &str) -> Result<()> {
        if machine.program.flags.iso {
            return Err(Error::domain(self.domain, self.whole));
        }
        if lacking.split(' ').any(|name| name == self.name(machine)) {
            machine.warn_not_honoured(&format!("the option `{}/1`", self.name(machine)));
        }
        Ok(())
    }

    pub fn module(self, machine: &mut Machine) -> Result<ModuleId> {
        let name = self.value.as_atom().ok_or_else(|| self.rejected())?;
        machine.program.db.module(&mut machine.program.atoms, name)
    }

    pub fn word(self, machine: &Machine) -> Result<&str> {
        self.value
            .as_atom()
            .map(|word| machine.program.atoms.text(word))
            .ok_or_else(|| self.rejected())
    }

    /// What the value stands for among `choices`.
    pub fn choice<T: Copy>(self, machine: &Machine, choices: &[(&str, T)]) -> Result<T> {
        let word = self.word(machine)?;
        choices
            .iter()
            .find(|choice| choice.0 == word)
            .map(|choice| choice.1)
            .ok_or_else(|| self.rejected())
    }

    pub fn boolean(self, machine: &Machine) -> Result<bool> {
        let chosen = self.choice(machine, &[("true", true), ("false", false)]);
        chosen.map_err(|error| {
            if machine.program.flags.iso { error } else { Error::expected("bool", self.value) }
        })
    }

    pub fn count<T: TryFrom<i64>>(self) -> Result<T> {
        self.value.as_int().and_then(|count| count.try_into().ok()).ok_or_else(|| self.rejected())
    }
}

/// The word for `value` among `choices`.
pub fn word_for<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).expect("every value has a word").0
}
