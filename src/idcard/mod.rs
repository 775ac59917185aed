//! The `idcard` layer.
