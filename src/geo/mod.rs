//! The `geo` layer.
