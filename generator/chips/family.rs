//! A family of chips, as its `family.toml` gives it. docs/extending.md explains the keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::number::Bytes;
use crate::model::{Block, BlockKind, Region, RegionKind, Step, Stores, Watchdog};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Family {
    pub name: String,
    pub default: bool,
    pub example: String,
    pub name_prefixes: Vec<String>,
    pub fixes: Vec<String>,
    pub excuses: Option<String>,
    pub code_region: String,
    pub data_region: String,
    erase_sector: Bytes,
    pub steps: Vec<Step>,
    #[serde(default)]
    pub blocks: BTreeMap<BlockKind, Block>,
    pub watchdog: Option<Watchdog>,
    regions: Vec<FamilyRegion>,
    pub chips: BTreeMap<String, Member>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FamilyRegion {
    name: String,
    kind: RegionKind,
    #[serde(default)]
    start: u64,
    end: Option<u64>,
    fill: Option<Stores>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub fixes: Vec<String>,
    pub table: Option<String>,
    pub sizes: BTreeMap<String, Bytes>,
}

/// A region before the user's settings. Its size is 0 where it is not known.
pub struct KnownRegion {
    pub region: Region,
    /// Whether a variant with less of it ends at the same address, and starts later.
    pub keeps_end: bool,
}

impl Family {
    pub fn parse(text: &str) -> Self {
        let mut family: Self = toml::from_str(text).unwrap_or_else(|error| panic!("{error}"));
        family.blocks.values_mut().for_each(|block| block.erase_sector = family.erase_sector.0);
        family
    }

    /// The regions of one chip, or else each as large as it is on any.
    pub fn regions(&self, chip: Option<&str>) -> Vec<KnownRegion> {
        let chips = || self.chips.iter().filter(|(name, _)| chip.is_none_or(|it| it == *name));
        let regions = self.regions.iter().map(|FamilyRegion { name, kind, start, end, fill }| {
            let size = chips().filter_map(|(_, it)| Some(it.sizes.get(name)?.0)).max().unwrap_or(0);
            let start = end.map_or(*start, |end| end - size);
            let region = Region { fill: fill.is_some(), ..Region::new(name, *kind, start, size) };
            KnownRegion { region, keeps_end: end.is_some() }
        });
        regions.collect()
    }

    pub fn stores(&self) -> Stores {
        self.regions.iter().filter_map(|region| region.fill).max().unwrap_or_default()
    }
}
