//! *Hiding* personal data: stars in place of what identifies a person. It rests on [`crate::shape`]
//! and [`crate::find`].
//!
//! Each [`Mask`] has a general path, which is its definition, and a quick one for the usual
//! spellings, which works on a few SIMD comparisons. Property tests hold the two together.

mod address;
mod batch;
mod by_position;
mod email;
mod ip;
mod numbers;
mod paths;
mod plate;
mod redact;
mod splice;
mod stars;
mod tail;
#[cfg(test)]
mod tests;
mod text;
mod window;

pub use address::Address;
pub use batch::write_all;
pub use by_position::{Keep, Name};
pub use email::Email;
pub use ip::Ip;
pub use numbers::{BankCard, IdCard, Phone};
pub use paths::{Mask, write_one};
pub use plate::Plate;
pub use redact::write_redacted;
pub use tail::{Cut, Replace};
pub use text::write_text;
