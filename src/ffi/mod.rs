//! JNI, and the guard that it shares with the C ABI. Neither door grows with the functions.

#![allow(unsafe_code)]

pub mod guard;
mod jni;
