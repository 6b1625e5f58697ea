//! Places in the text of an input.

/// Where an item stands in the SVD, counted from 1. Line 0 marks an item that a fix added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub line: u32,
    pub column: u32,
}
