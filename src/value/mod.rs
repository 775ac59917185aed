//! What a value means before any function sees it. Tokens and pseudonyms are computed from the
//! cleaned, folded value, so both steps are part of the stored format (see `docs/keys.md`).

mod clean;
mod fold;
mod unwrap;

pub use clean::{Digits, clean, clean_text, is_plainly_clean, trim};
pub use fold::{fold, fold_char, full_width_twin, may_have_full_width};
pub use unwrap::{inside_wrapping, may_be_wrapped, try_unwrapped};
