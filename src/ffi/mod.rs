//! The two doors to the engine: the C ABI and JNI. Neither grows with the functions.

#![allow(unsafe_code)]

mod c;
mod guard;
mod jni;

pub use guard::hide_panic_messages;
