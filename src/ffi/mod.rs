//! The `ffi` layer.
