//! Tokens and pseudonyms: values that hide the original and still join. Users keep them for
//! years, so every result here is a stored format, described in `docs/keys.md`.
//!
//! Each kernel first lays out its column, with room for what is to come, and then fills that in
//! for the whole batch at once.

mod digits;
mod encrypted;
mod idcard;
mod input;
mod pending;
mod pseudonym;
mod sample;
mod short_url;

pub use digits::DigitPseudonyms;
pub use encrypted::{Decrypter, Encrypter};
pub use idcard::{IdTokens, IdsOfTokens};
pub use input::{for_each_key_input, for_each_token};
pub use pseudonym::{Form, Pseudonyms, form};
pub use sample::{Sampler, Share};
pub use short_url::ShortUrls;
