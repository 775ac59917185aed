//! What a value *is*: the shape of each kind of personal data, said once, and which part of it
//! tells one person from another. [`crate::find`], [`crate::mask`] and [`crate::token`] rest on this.

pub mod address;
pub mod card;
pub mod chars;
pub mod counties;
pub mod device;
pub mod divisions;
pub mod document;
pub mod email;
pub mod idcard;
pub mod ip;
mod kind;
mod kinds;
pub mod number;
pub mod phone;
pub mod plate;
mod provinces;
mod short_names;

pub use kind::Kind;
pub use kinds::Kinds;
