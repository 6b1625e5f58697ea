//! SVD files, alone or in a pack.

pub mod read;
pub mod resolve;
