//! The built-in memory maps, from `svd/profiles/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::config::Bytes;
use crate::model::{Region, RegionKind};

static FAMILIES: LazyLock<[Family; 1]> = LazyLock::new(|| {
    [include_str!("../../svd/profiles/s32k1/family.toml")]
        .map(|text| toml::from_str(text).expect("a built-in memory map is well formed"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Family {
    pub flash_config: Option<u64>,
    pub watchdog: Option<u64>,
    pub code_region: String,
    pub data_region: String,
    regions: Vec<FamilyRegion>,
    /// By chip, and then by region.
    sizes: BTreeMap<String, BTreeMap<String, Bytes>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FamilyRegion {
    name: String,
    kind: RegionKind,
    #[serde(default)]
    start: u64,
    end: Option<u64>,
    #[serde(default)]
    fill: bool,
}

/// A region before the user's settings. Its size is 0 where it is not known.
pub struct KnownRegion {
    pub region: Region,
    /// Whether a variant with less of it ends at the same address, and starts later.
    pub keeps_end: bool,
}

pub fn chips() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().flat_map(|family| family.sizes.keys().map(String::as_str))
}

/// The family and the regions of a chip, whose name may be in any letter case.
pub fn find(chip: &str) -> Option<(&'static Family, Vec<KnownRegion>)> {
    let chip = chip.to_ascii_uppercase();
    let (family, sizes) =
        FAMILIES.iter().find_map(|family| Some((family, family.sizes.get(&chip)?)))?;
    let regions = family.regions.iter().map(|FamilyRegion { name, kind, start, end, fill }| {
        let size = sizes.get(name).map_or(0, |size| size.0);
        let start = end.map_or(*start, |end| end - size);
        let region = Region { fill: *fill, ..Region::new(name, *kind, start, size) };
        KnownRegion { region, keeps_end: end.is_some() }
    });
    Some((family, regions.collect()))
}
