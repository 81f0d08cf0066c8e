//! The two directions of `base64/2`.

use super::{any_text, unify_text};
use crate::error::Error;
use crate::syntax::TextAs;
use crate::term::Cell;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

builtins! {
    fn "$base64_encode"(machine, bytes: Vec<i64>, encoded: Cell) {
        let bytes: Vec<_> = bytes.into_iter().map(|byte| byte as u8).collect();
        unify_text(machine, encoded, &BASE64.encode(bytes), TextAs::Atom)
    }

    fn "$base64_decode"(machine, encoded: Cell, plain: Cell) {
        let text = any_text(machine, encoded)?.into_owned();
        let bytes = BASE64.decode(&text).map_err(|error| {
            let DecodeError::InvalidByte(at, _) = error else { return Error::syntax("base64_length") };
            let culprit = text[text.floor_char_boundary(at)..].chars().next().unwrap_or('=');
            let culprit = machine.program.atoms.character(culprit);
            let what = machine.term("base64_char", &[culprit.into()]);
            Error::formal(machine.term("syntax_error", &[what]))
        })?;
        unify_text(machine, plain, &encoding_rs::mem::decode_latin1(&bytes), TextAs::Atom)
    }
}
