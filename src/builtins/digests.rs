//! Message digests.

use super::arguments::Argument;
use super::text::any_text;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell};

builtins! {
    /// `Bytes` are the digest of the texts in `Parts`, in `utf8` or as `octet`s. `Keys` is `[]`, or
    /// has the key of an HMAC.
    fn "$digest"(machine, algorithm: Atom, encoding: Atom, keys: Vec<Cell>, parts: Vec<Cell>, bytes: Cell) {
        let key = keys.first().map(|&key| encoded(machine, key, encoding)).transpose()?;
        let mut data = Vec::new();
        for part in parts {
            data.append(&mut encoded(machine, part, encoding)?);
            machine.ensure_room(data.len())?;
        }
        let digest = digest(machine, algorithm, key.as_deref(), &data)?;
        let list = machine.heap.list(digest.into_iter().map(|byte| Cell::int(byte.into())));
        Ok(machine.unify(bytes, list))
    }

    /// `Hex` is an atom with two digits for each of `Bytes`.
    fn "$hex"(machine, bytes: Vec<Cell>, hex: Cell) {
        let mut text = String::new();
        for term in bytes {
            let byte = u8::try_from(i64::fetch(machine, term)?).map_err(|_| Error::type_("byte", term))?;
            text.extend([byte >> 4, byte & 15].into_iter().filter_map(|it| char::from_digit(it.into(), 16)));
        }
        let atom = machine.atom(&text);
        Ok(machine.unify(hex, atom))
    }
}

fn encoded(machine: &Machine, term: Cell, encoding: Atom) -> Result<Vec<u8>> {
    let text = any_text(machine, term)?;
    match machine.program.atoms.text(encoding) {
        "utf8" => Ok(text.into_owned().into_bytes()),
        "octet" | "iso_latin_1" => {
            text.chars().map(u8::try_from).collect::<std::result::Result<_, _>>().map_err(|_| {
                Error::representation("encoding")
                    .because("a character is above 255, so it is no octet")
            })
        }
        _ => Err(Error::domain("encoding", encoding)),
    }
}

#[cfg(feature = "digests")]
fn digest(
    machine: &mut Machine,
    algorithm: Atom,
    key: Option<&[u8]>,
    data: &[u8],
) -> Result<Vec<u8>> {
    use hmac::{KeyInit, Mac, SimpleHmac, digest::Digest, digest::block_api::BlockSizeUser};

    fn with<D: Digest + BlockSizeUser>(key: Option<&[u8]>, data: &[u8]) -> Vec<u8> {
        let Some(key) = key else { return D::digest(data).to_vec() };
        let keyed = SimpleHmac::<D>::new_from_slice(key).expect("a key may have any length");
        keyed.chain_update(data).finalize().into_bytes().to_vec()
    }
    Ok(match machine.program.atoms.text(algorithm) {
        "md5" => with::<md5::Md5>(key, data),
        "sha1" => with::<sha1::Sha1>(key, data),
        "sha224" => with::<sha2::Sha224>(key, data),
        "sha256" => with::<sha2::Sha256>(key, data),
        "sha384" => with::<sha2::Sha384>(key, data),
        "sha512" => with::<sha2::Sha512>(key, data),
        "sha512_256" => with::<sha2::Sha512_256>(key, data),
        _ => {
            let known = "minipl has md5, sha1, sha224, sha256, sha384, sha512 and sha512_256";
            return Err(Error::domain("algorithm", algorithm).because(known));
        }
    })
}

#[cfg(not(feature = "digests"))]
fn digest(machine: &mut Machine, _: Atom, _: Option<&[u8]>, _: &[u8]) -> Result<Vec<u8>> {
    Err(super::missing_feature(machine, "digests"))
}
