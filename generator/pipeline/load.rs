//! The first half of the pipeline: from the settings to a fixed, consistent device.

use std::path::PathBuf;

use crate::base::diagnostic::{Finding, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::base::text;
use crate::base::timings::Timings;
use crate::chips;
use crate::config::Config;
use crate::input::svd;
use crate::model::Device;
use crate::passes::{boot, core, fix, settle};

/// A device, with where it came from and what was noticed on the way.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub path: PathBuf,
    pub device: Device,
    pub findings: Vec<Finding>,
}

/// The device as it is generated.
pub fn load(config: &Config, timings: &mut Timings) -> Result<Loaded> {
    let mut loaded = as_written(config, timings)?;
    timings.measure("fix", || {
        loaded.apply_fixes(config)?;
        loaded.settle(config)
    })?;
    Ok(loaded)
}

/// The device as the vendor wrote it, mistakes included.
pub fn as_written(config: &Config, timings: &mut Timings) -> Result<Loaded> {
    let path = config.svd()?;
    let mut findings = Vec::new();
    let device = svd::load(path, config.device.as_deref(), &mut findings, timings)?;
    // For a pack, the file to name is the SVD inside it.
    let path = device.info.origin.path().unwrap_or(path).to_owned();
    Ok(Loaded { path, device, findings })
}

impl Loaded {
    /// Applies the built-in profile, the user's fix files and the settings that name the core.
    pub fn apply_fixes(&mut self, config: &Config) -> Result<()> {
        let Self { device, findings, .. } = self;
        if !config.no_profile {
            for (name, text) in chips::files(device) {
                fix::apply_profile(device, &Source::new(name, text), findings)?;
            }
        }
        let files = config
            .fixes
            .iter()
            .map(|path| Ok(Source::new(path, text::read_file(path, limits::FIX_FILE_BYTES)?)));
        fix::apply(device, files, findings)?;
        core::configure(&mut device.cpu, config)
    }

    /// Makes the fixed device one that can be generated, or says why it cannot be.
    pub fn settle(&mut self, config: &Config) -> Result<()> {
        let Self { path, device, findings, .. } = self;
        settle::settle(device, findings).map_err(|error| error.in_file(path))?;
        core::enforce(device, findings);
        boot::configure(device, config, findings)
    }
}
