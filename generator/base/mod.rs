//! What every layer needs, and which knows nothing of devices.

pub mod diagnostic;
pub mod names;
pub mod number;
pub mod rules;
pub mod source;
pub mod text;
pub mod timings;

/// A crate's files by their path in it, with `/` between folders.
pub type Files = std::collections::BTreeMap<String, String>;
