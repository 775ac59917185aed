//! The `hash` layer.
