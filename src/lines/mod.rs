//! Masks lines of text by rules, for Flume and `hivemask filter`.

pub mod flume;
