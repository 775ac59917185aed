//! `fake_email`.

use fearless_simd::Simd;

use super::dice::Dice;
use super::drawn::{Form, Text};
use crate::shape::email;

/// They hold 94 bits, so that even among ten billion addresses no two are likely to share them.
const LETTERS: usize = 20;

#[derive(Default)]
pub struct Email;

impl Text for Email {
    fn write_form(&self, value: &[u8], out: &mut Vec<u8>) -> bool {
        email::write_form(value, out)
    }

    #[inline(always)]
    fn write<S: Simd>(&self, _: Form<'_, S>, mut dice: Dice, out: &mut Vec<u8>) -> bool {
        out.extend_from_slice(&[(); LETTERS].map(|()| b'a' + dice.roll(26) as u8));
        out.extend_from_slice(b"@example.com");
        true
    }
}
