//! One of the two crates that `diff` compares: one that settings give, or one on disk.

use std::path::Path;

use semver::Version;
use serde::Deserialize;

use super::reasons::Reasons;
use super::texts::Texts;
use crate::base::diagnostic::{Error, Result};
use crate::base::timings::Timings;
use crate::base::{Files, limits, text};
use crate::config::Config;
use crate::emit;
use crate::model::Device;
use crate::output::{RECORD_FILE, Record};
use crate::plan::{self, Options};
use crate::view::surface::Surface;

pub struct Side {
    pub(super) surface: Surface,
    pub(super) texts: Texts,
    pub(super) reasons: Reasons,
    pub(super) files: Files,
    pub(super) version: Version,
    /// The version of pacsmith that wrote it.
    pub(super) generated_by: String,
}

impl Side {
    pub fn of(device: &Device, config: &Config) -> Result<Self> {
        let options = &Options::new(device, config);
        let plan = plan::plan(device, &mut Vec::new());
        Ok(Self {
            surface: Surface::of(&plan, options),
            texts: Texts::of(device, options),
            reasons: Reasons::of(device),
            files: emit::rust::emit(&plan, options, &mut Timings::default())?,
            version: options.package.version.clone(),
            generated_by: super::drift::OWN_VERSION.to_owned(),
        })
    }

    /// A generated crate, as its record describes it.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Manifest {
            package: Package,
        }
        #[derive(Deserialize)]
        struct Package {
            version: Version,
        }
        let read = |name: &str| text::read_file(&folder.join(name), limits::FILE_BYTES);
        let path = folder.join(RECORD_FILE);
        let json = read(RECORD_FILE)
            .map_err(|error| error.help("name the folder of a crate that pacsmith generated"))?;
        let record = Record::parse(json.as_bytes(), &path)?;
        let surface = Record::parse_api(json.as_bytes()).ok_or_else(|| {
            Error::new("this record does not describe the crate in a way that this pacsmith reads")
                .in_file(&path)
        })?;
        let files =
            record.files.keys().map(|name| Ok((name.clone(), read(name)?.replace("\r\n", "\n"))));
        let files: Files = files.collect::<Result<_>>()?;
        let Manifest { package } =
            text::parse_toml(&read("Cargo.toml")?, &folder.join("Cargo.toml"))?;
        Ok(Self {
            surface,
            texts: Texts::default(),
            reasons: Reasons::in_docs(&files),
            files,
            version: package.version,
            generated_by: record.pacsmith_version,
        })
    }
}
