//! What the outputs and the tools ask of a device and its plan. Nothing here changes either.

pub mod documented;
pub mod map;
pub mod meanings;
pub mod prose;
pub mod read_rules;
pub mod reads;
pub mod surface;
