//! Read-only pictures of a device and its plan.

pub mod map;
pub mod prose;
pub mod surface;
pub mod unmarked_flags;
