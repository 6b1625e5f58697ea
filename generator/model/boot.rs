//! What start-up code must know about a chip.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boot {
    /// The memory map; empty where it is not known.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub name: String,
    pub kind: RegionKind,
    pub start: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Flash,
    Ram,
}

impl Region {
    pub fn new(name: &str, kind: RegionKind, start: u64, size: u64) -> Self {
        Self { name: name.to_owned(), kind, start, size }
    }
}
