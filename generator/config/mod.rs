//! `pacsmith.toml`: how a crate is made.

mod lint;
mod memory;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::base::diagnostic::{Error, Result};
use crate::base::{limits, paths, text};
pub use lint::LintConfig;
pub use memory::{ImageConfig, MemoryConfig, RegionConfig, StartupConfig, error_at};

pub const FILE_NAME: &str = "pacsmith.toml";

/// How much of the vendor's text goes into the generated docs. The API is the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Descriptions {
    /// Every description in full.
    #[default]
    Full,
    /// Only the short names of things, without the vendor's running text.
    Titles,
}

/// A name that cargo takes for a package.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct CrateName(String);

impl TryFrom<String> for CrateName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if is_valid {
            return Ok(Self(name));
        }
        Err(format!(
            "{name:?} is no crate name: begin with a letter, then use letters, digits, - and _"
        ))
    }
}

impl From<CrateName> for String {
    fn from(name: CrateName) -> Self {
        name.0
    }
}

/// The settings of a run: the config file, with the command line laid over it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file that these settings were read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    pub svd: Option<PathBuf>,
    /// A built-in chip, in place of `svd`.
    pub chip: Option<String>,
    /// The device to take from a pack or from a folder of headers.
    pub device: Option<String>,
    pub output: Option<PathBuf>,
    /// svdtools patches, which apply before the profile and the fixes.
    pub patches: Vec<PathBuf>,
    pub fixes: Vec<PathBuf>,
    pub no_profile: bool,
    /// The core, where the SVD names none or the wrong one.
    pub core: Option<String>,
    pub priority_bits: Option<u32>,
    pub descriptions: Descriptions,
    pub crate_name: Option<CrateName>,
    pub crate_version: Option<semver::Version>,
    /// Put each peripheral type behind a cargo feature.
    pub peripheral_features: bool,
    pub memory: MemoryConfig,
    pub startup: StartupConfig,
    pub images: BTreeMap<Spanned<String>, ImageConfig>,
    pub lint: LintConfig,
    pub verify: VerifyConfig,
}

/// `[verify]` in the config.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct VerifyConfig {
    /// The table, in place of the built-in one.
    pub against: Option<PathBuf>,
    pub excuses: Vec<PathBuf>,
}

impl Config {
    /// Reads a config file. The paths in it count from its own folder.
    pub fn read(path: &Path) -> Result<Self> {
        let mut config: Self =
            text::parse_toml(&text::read_file(path, limits::CONFIG_BYTES)?, path)?;
        if config.svd.is_some() && config.chip.is_some() {
            return Err(Error::new("both `svd` and `chip` are set").in_file(path).help("keep one"));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let own = config.svd.iter_mut().chain(&mut config.output).chain(&mut config.fixes);
        let own = own.chain(&mut config.patches);
        for file in own.chain(&mut config.verify.against).chain(&mut config.verify.excuses) {
            *file = paths::from_config(folder, file);
        }
        config.path = Some(path.to_owned());
        Ok(config)
    }

    pub fn names_a_device(&self) -> bool {
        self.svd.is_some() || self.chip.is_some() || !self.patches.is_empty()
    }

    pub fn svd(&self) -> Result<&Path> {
        self.svd.as_deref().ok_or_else(|| {
            Error::new("no SVD file was named")
                .help(format!("name one on the command line, or a built-in chip with `--chip`; or set `svd` or `chip` in {FILE_NAME}"))
        })
    }
}
