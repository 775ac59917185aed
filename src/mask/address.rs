//! The mask of postal addresses.

use fearless_simd::Simd;

use super::divisions::Divisions;
use super::window::{Window, append_stars};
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
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Vec<u8>) -> Option<()> {
        let starts = value.plain_text()?.starts;
        let shown = self.0.leading(value.bytes.get(..value.length)?).length;
        value.append(0..shown, out);
        append_stars((starts >> shown).count_ones() as usize, out);
        Some(())
    }
}
