//! The mask of postal addresses.

use fearless_simd::Simd;

use super::bits::count;
use super::divisions::Divisions;
use super::window::{Room, Window};
use super::{Mask, star};

/// `mask_address`.
pub struct Address(&'static Divisions);

impl Default for Address {
    fn default() -> Self {
        Self(Divisions::built_in())
    }
}

impl Mask for Address {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let (shown, hidden) = value.split_at_checked(self.0.leading(value.as_bytes()).length)?;
        out.extend_from_slice(shown.as_bytes());
        star(hidden, out);
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let starts = value.plain_text()?.starts;
        let shown = self.0.leading_in(value.bytes, value.length).length;
        value.append(0..shown, out);
        out.stars(count(starts >> shown));
        Some(())
    }
}
