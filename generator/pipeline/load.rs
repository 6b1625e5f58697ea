//! The first half of the pipeline: from the settings to a fixed, consistent device.

use std::path::PathBuf;

use crate::base::diagnostic::{Finding, Result};
use crate::base::timings::Timings;
use crate::config::Config;
use crate::input::svd::{read, resolve};
use crate::model::Device;
use crate::passes::core;
use crate::passes::{boot, fix, settle};

/// A device, with where it came from and what was noticed on the way.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub path: PathBuf,
    /// The SVD's decoded text, whose lines the model's origins count.
    pub source: std::sync::Arc<str>,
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
    let (source, document) = timings
        .measure("read", || read::read(path, config.device.as_deref(), &mut findings))
        .map_err(|error| error.in_file(path))?;
    // Lines count in the SVD, so for a pack that is the file to name.
    let path = document.path_in_pack.clone().unwrap_or_else(|| path.to_owned());
    let device = timings
        .measure("resolve", || resolve::resolve(document, &mut findings))
        .map_err(|error| error.in_file(&path))?;
    Ok(Loaded { path, source, device, findings })
}

impl Loaded {
    /// Applies the built-in profile, the user's fix files and the settings that name the core.
    pub fn apply_fixes(&mut self, config: &Config) -> Result<()> {
        fix::apply(&mut self.device, !config.no_profile, &config.fixes, &mut self.findings)?;
        core::configure(&mut self.device.cpu, config)
    }

    /// Makes the fixed device one that can be generated, or says why it cannot be.
    pub fn settle(&mut self, config: &Config) -> Result<()> {
        let Self { path, device, findings, .. } = self;
        settle::settle(device, findings)
            .and_then(|()| core::enforce(device, findings))
            .map_err(|error| error.in_file(path))?;
        boot::configure(device, config, findings)
    }
}
