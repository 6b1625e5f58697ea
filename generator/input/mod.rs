//! The formats that describe a chip. Each gives a `Device`.

pub mod builtin;
pub mod headers;
pub mod svd;
