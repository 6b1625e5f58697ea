//! What a change means: between two devices, and between a crate on disk and its inputs.

pub mod drift;
