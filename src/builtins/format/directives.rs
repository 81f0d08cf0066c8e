//! What each directive of a format writes.

use super::columns::Columns;
use super::numbers;
use super::template::{Parameter, Piece, pieces};
use crate::builtins::io::write::{Style, append_term};
use crate::builtins::text::{Unit, any_text, atomic_text};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::syntax::WriteOptions;
use crate::term::{Cell, Number};
use dashu_int::IBig;

/// There is no count for a letter that is no directive.
pub fn arguments_taken(letter: char) -> Option<usize> {
    match letter {
        '~' | 'n' | 'N' | 't' | '|' | '+' => Some(0),
        'W' => Some(2),
        _ => "wqpkascdDIfegrRi@".contains(letter).then_some(1),
    }
}

pub struct Formatter<'a> {
    machine: &'a mut Machine,
    columns: Columns,
    /// Dereferenced.
    arguments: std::slice::Iter<'a, Cell>,
}

impl<'a> Formatter<'a> {
    pub fn new(machine: &'a mut Machine, column: usize, arguments: &'a [Cell]) -> Formatter<'a> {
        Formatter { machine, columns: Columns::starting_at(column), arguments: arguments.iter() }
    }

    pub fn into_text(self) -> String {
        self.columns.text
    }

    pub fn run(&mut self, format: &str) -> Result<()> {
        for (source, piece) in pieces(format) {
            match piece {
                Piece::Text => self.columns.text += source,
                Piece::Directive(_, None) => {
                    return Err(self.fault("the format ends in the middle of a directive"));
                }
                Piece::Directive(parameter, Some(letter)) => {
                    let number =
                        parameter.map(|parameter| self.parameter(parameter)).transpose()?;
                    // A directive's number may count the characters that it writes.
                    let extra = number.unwrap_or(0).saturating_mul(4);
                    self.machine.ensure_room(self.columns.text.len().saturating_add(extra))?;
                    self.directive(letter, number)?;
                }
            }
        }
        if self.arguments.len() == 0 { Ok(()) } else { Err(self.fault("too many arguments")) }
    }

    fn fault(&mut self, message: &str) -> Error {
        let message = self.machine.atom(message);
        Error::formal(self.machine.term("format", &[message]))
    }

    fn unfit(&mut self, letter: char, argument: Cell) -> Error {
        let letter = Unit::Char.term(self.machine, letter);
        Error::formal(self.machine.term("format_argument_type", &[letter, argument]))
    }

    fn argument(&mut self) -> Result<Cell> {
        self.arguments.next().copied().ok_or_else(|| self.fault("not enough arguments"))
    }

    fn parameter(&mut self, parameter: Parameter) -> Result<usize> {
        let Parameter::Given(number) = parameter else {
            let number = self.argument()?.as_int().and_then(|number| number.try_into().ok());
            return number.ok_or_else(|| self.fault("no or negative integer for `*' argument"));
        };
        Ok(number)
    }

    fn number(&mut self) -> Result<Number> {
        let argument = self.argument()?;
        self.machine.evaluate(argument)
    }

    fn integer(&mut self, letter: char) -> Result<IBig> {
        let argument = self.argument()?;
        self.machine.evaluate(argument)?.to_integer().ok_or_else(|| self.unfit(letter, argument))
    }

    fn directive(&mut self, letter: char, number: Option<usize>) -> Result<()> {
        match letter {
            'w' | 'q' | 'p' => {
                let options =
                    if letter == 'w' { WriteOptions::WRITE } else { WriteOptions::WRITEQ };
                let codes_as_text =
                    self.machine.program.flags.portray_text.filter(|_| letter == 'p');
                let options = WriteOptions { codes_as_text, ..options };
                let term = self.argument()?;
                append_term(self.machine, &mut self.columns.text, term, options)?;
            }
            't' => {
                let fill = number.map_or(Some(' '), |code| char::from_u32(code.try_into().ok()?));
                self.columns
                    .fill_here(fill.ok_or_else(|| Error::representation("character_code"))?);
            }
            '|' => {
                let column = number.unwrap_or_else(|| self.columns.column());
                self.columns.stop_at(column);
            }
            '+' => {
                let column = self.columns.last_stop() + number.unwrap_or(8);
                self.columns.stop_at(column);
            }
            'N' if self.columns.column() == 0 => {}
            'i' => _ = self.argument()?,
            _ => {
                let text = self.text(letter, number)?;
                self.columns.text += &text;
            }
        }
        Ok(())
    }

    fn text(&mut self, letter: char, number: Option<usize>) -> Result<String> {
        Ok(match letter {
            '~' => "~".into(),
            'n' | 'N' => "\n".repeat(number.unwrap_or(1)),
            'a' | 's' | 'c' => {
                let argument = self.argument()?;
                let repeated = |character| String::from(character).repeat(number.unwrap_or(1));
                let text = match letter {
                    'a' => atomic_text(self.machine, argument).map(String::from),
                    's' => any_text(self.machine, argument).ok().map(String::from),
                    _ => Unit::Code.read(self.machine, argument).map(repeated),
                };
                text.ok_or_else(|| self.unfit(letter, argument))?
            }
            'k' => {
                let term = self.argument()?;
                Style::canonical(self.machine, term).text(self.machine, term)?
            }
            'W' => {
                let (term, options) = (self.argument()?, self.argument()?);
                Style::of(self.machine, options, WriteOptions::PLAIN)?.text(self.machine, term)?
            }
            'd' => numbers::integer(&self.integer(letter)?, number.unwrap_or(0), None),
            'D' => numbers::integer(&self.integer(letter)?, number.unwrap_or(0), Some((3, ','))),
            'I' => numbers::integer(&self.integer(letter)?, 0, Some((number.unwrap_or(3), '_'))),
            'f' => numbers::fixed(&self.number()?, number.unwrap_or(6)),
            'e' => numbers::scientific(&self.number()?, number.unwrap_or(6)),
            'g' => numbers::general(&self.number()?, number.unwrap_or(6)),
            'r' | 'R' => {
                let radix @ 2..=36 = number.unwrap_or(8) else {
                    return Err(self.fault("the radix must be from 2 to 36"));
                };
                let digits = self.integer(letter)?.in_radix(radix as _).to_string();
                if letter == 'R' { digits.to_uppercase() } else { digits }
            }
            // Those with an argument were replaced before formatting began.
            '@' => return Err(self.fault("not enough arguments")),
            _ => {
                return Err(Error::existence(
                    "format_character",
                    Unit::Char.term(self.machine, letter),
                ));
            }
        })
    }
}
