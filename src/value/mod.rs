//! What a value means before any function sees it. Tokens and pseudonyms are computed from the
//! cleaned, folded value, so both steps are part of the stored format (see `docs/keys.md`).

mod clean;
mod fold;

pub use clean::{Digits, clean, clean_text};
pub use fold::{fold, fold_char};
