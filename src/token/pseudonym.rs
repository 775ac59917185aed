//! A keyed hash of the value in its kind's one form.

use super::{PendingHashes, as_it_is, for_each_key_input};
use crate::engine::{Column, Values};
use crate::hash::{Algorithm, Hasher};
use crate::key::Subkey;
use crate::mask::shape::{email, phone};
use crate::{Error, Result, idcard, simd};

/// Appends a value's form, or returns false and appends nothing if it is of another kind.
pub type Form = fn(&[u8], &mut Vec<u8>) -> bool;

pub fn form(kind: &str) -> Result<Form> {
    match kind.to_ascii_lowercase().as_str() {
        "text" => Ok(as_it_is),
        "phone" => Ok(phone::write_form),
        "email" => Ok(email::write_form),
        "idcard" => Ok(idcard::write_form),
        _ => Err(Error::call("kind must be text, phone, email or idcard")),
    }
}

pub struct Pseudonyms<A: Algorithm> {
    form: Form,
    hashes: PendingHashes<A>,
    spare: Vec<u8>,
}

impl<A: Algorithm> Pseudonyms<A> {
    pub fn new(key: &Subkey, form: Form) -> Self {
        let hashes = PendingHashes::new(Hasher::keyed(simd::level(), key));
        Self { form, hashes, spare: Vec::new() }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        self.hashes.clear();
        for_each_key_input(values, column, &mut self.spare, |value, out| {
            self.hashes.add(out, |input| (self.form)(value, input))
        });
        self.hashes.finish(column.parts_mut().0);
    }
}
