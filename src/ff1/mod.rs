//! The `ff1` layer.
