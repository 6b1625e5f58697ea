//! The decisions that follow from the settings: the package, and how much it holds.

use std::path::PathBuf;

use super::names;
use crate::config::{Config, Descriptions};
use crate::model::Device;

/// The choices that change the output but not the plan.
pub struct Options {
    pub package: Package,
    pub descriptions: Descriptions,
    pub peripheral_features: bool,
}

impl Options {
    pub fn new(device: &Device, config: &Config) -> Self {
        let Config { descriptions, peripheral_features, .. } = *config;
        Self { package: Package::new(device, config), descriptions, peripheral_features }
    }
}

/// The crate's name and version, known to be ones that cargo takes.
pub struct Package {
    pub name: String,
    pub version: semver::Version,
    /// Where the settings put the crate.
    pub folder: PathBuf,
}

impl Package {
    pub fn new(device: &Device, config: &Config) -> Self {
        let name = config.crate_name.clone().map(String::from).unwrap_or_else(|| {
            let stem = names::stem(&device.info.name).replace('_', "-");
            let stem = stem[..stem.len().min(50)].trim_end_matches('-');
            let prefix = if stem.starts_with(|c: char| c.is_ascii_digit()) { "chip-" } else { "" };
            format!("{prefix}{stem}-pac")
        });
        let version = config.crate_version.clone().unwrap_or(semver::Version::new(0, 1, 0));
        let folder = config.output.clone().unwrap_or_else(|| (&name).into());
        Self { name, version, folder }
    }
}
