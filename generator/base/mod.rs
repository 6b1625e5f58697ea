//! What every layer needs, and which knows nothing of devices.

pub mod diagnostic;
pub mod files;
pub mod names;
pub mod number;
pub mod rules;
pub mod source;
pub mod text;
pub mod timings;

pub use files::Files;
