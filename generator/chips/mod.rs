//! The catalogue of built-in chips: each folder of `svd/profiles/` is a family.

mod family;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use crate::model::Device;
pub use family::{Family, KnownRegion};

static PROFILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/svd/profiles");
static DOCUMENTED: Dir = include_dir!("$CARGO_MANIFEST_DIR/svd/documented");

/// The default family stands first.
pub static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let texts = PROFILES.dirs().map(|folder| text(folder, folder.path().join("family.toml")));
    let mut families = Vec::from_iter(texts.map(Family::parse));
    families.sort_by_key(|family| !family.default);
    families
});

fn text(folder: &'static Dir, path: impl AsRef<std::path::Path>) -> &'static str {
    let text = folder.get_file(&path).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("{} is not built in", path.as_ref().display()))
}

/// The family that is assumed where nothing shows another.
pub fn default_family() -> &'static Family {
    &FAMILIES[0]
}

#[derive(Clone, Copy)]
pub struct Chip {
    pub name: &'static str,
    pub family: &'static Family,
}

impl Chip {
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES
            .iter()
            .flat_map(|family| family.chips.keys().map(move |name| Self { name, family }))
    }

    /// Vendors also name a device by its part number, or add its core to its name.
    pub fn of(device: &Device) -> Option<Self> {
        let name = device.info.name.trim().to_ascii_uppercase();
        let matching = Self::all().filter(|chip| {
            let mut prefixes = chip.family.name_prefixes.iter();
            let bare = prefixes.find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
            let rest = bare.strip_prefix(chip.name);
            rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        });
        matching.max_by_key(|chip| chip.name.len())
    }

    pub fn table(self) -> Option<&'static str> {
        self.family.chips[self.name].table.as_ref().map(|file| text(&DOCUMENTED, file))
    }

    pub fn excuses(self) -> Option<&'static str> {
        self.family.excuses.as_ref().map(|file| text(&DOCUMENTED, file))
    }
}

/// The name and text of each built-in fix file for the device, in the order in which they apply.
pub fn files(device: &Device) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    Chip::of(device).into_iter().flat_map(|Chip { name, family }| {
        let folder = family.name.to_ascii_lowercase();
        let files = family.fixes.iter().chain(&family.chips[name].fixes);
        files.map(move |file| (&**file, text(&PROFILES, format!("{folder}/{file}"))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Info;

    #[test]
    fn a_device_name_selects_its_chip() {
        for (name, chip) in [
            ("S32K144", Some("S32K144")),
            ("s32k118", Some("S32K118")),
            ("S32K144W", Some("S32K144W")),
            ("S32K142W_M4", Some("S32K142W")),
            ("FS32K146HFT0VLLT", Some("S32K146")),
            ("S32K1440", None),
            ("S32K344", None),
            ("S32K14", None),
        ] {
            let device = Device { info: Info::new(name, ""), ..Device::default() };
            assert_eq!(Chip::of(&device).map(|it| it.name), chip, "{name}");
        }
    }
}
