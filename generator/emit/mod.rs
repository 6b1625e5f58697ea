//! The kinds of output. Each gives `Files`, in memory.

pub mod rust;
