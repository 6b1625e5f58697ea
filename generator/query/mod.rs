//! What the outputs and the tools ask of a device and its plan. Nothing here changes either.

pub mod map;
pub mod meanings;
pub mod prose;
pub mod reads;
pub mod surface;
