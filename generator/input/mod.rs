//! The formats that describe a chip. Each gives a `Device`.

pub mod svd;
