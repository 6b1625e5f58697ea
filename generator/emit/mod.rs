//! The kinds of output. Each gives `Files`, in memory.

pub mod page;
pub mod rust;
pub mod svd;
