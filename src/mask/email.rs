//! The mask of email addresses.

use fearless_simd::{Simd, u8x64};

use super::bits::highest;
use super::shape::email::find_at;
use super::window::{Room, Window};
use super::{Mask, split_first, star};
use crate::value::{fold, fold_char};

/// `mask_email`.
#[derive(Default)]
pub struct Email {
    folded: Vec<u8>,
}

impl Mask for Email {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        find_at(fold(value.as_bytes(), &mut self.folded))?;
        let (local, domain) = value.split_at(value.find(|character| fold_char(character) == '@')?);
        let (shown, hidden) = match split_first(local, 1) {
            (only, "") => ("", only),
            parts => parts,
        };
        out.extend_from_slice(shown.as_bytes());
        star(hidden, out);
        out.extend_from_slice(domain.as_bytes());
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let lanes = value.lanes::<u8x64<S>>()?;
        let (letters, dots, at) = (lanes.letters(), lanes.equal(b'.'), lanes.equal(b'@'));
        let local = at.wrapping_sub(1) & !at;
        let allowed =
            letters | dots | lanes.digits() | lanes.equal(b'-') | (lanes.equal(b'_') & local);
        let domain_dots = dots & !local;
        let faults = (lanes.all ^ (allowed | (local.wrapping_add(1) & at)))
            | (domain_dots & ((domain_dots | at) << 1 | (lanes.all ^ lanes.all >> 1)))
            | (!domain_dots >> highest(lanes.all ^ letters) & 1)
            | (at & 1);
        if faults != 0 {
            return None;
        }
        lanes.append_starred(local & !u64::from(local > 1), out);
        Some(())
    }
}
