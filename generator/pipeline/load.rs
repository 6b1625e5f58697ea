//! The first half of the pipeline: from the settings to a fixed, consistent device.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Error, Finding, Result};
use crate::base::limits;
use crate::base::rules::NO_FLAGS_MARKED;
use crate::base::source::Source;
use crate::base::text;
use crate::base::timings::Timings;
use crate::chips::{self, Chip, PublishedSvd, RegisterSource};
use crate::config::Config;
use crate::input::{builtin, headers, svd};
use crate::model::{Cpu, Device, Format, Info};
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
    let Some(chip) = config.chip.as_deref().map(Chip::named).transpose()? else {
        return from_path(config.svd()?, config.device.as_deref(), !config.no_profile, timings);
    };
    match chip.source() {
        Some(RegisterSource::BuiltIn(data)) => {
            let device = timings.measure("read", || builtin::load(chip, data))?;
            Ok(Loaded { path: chip.name.into(), device, findings: Vec::new() })
        }
        Some(RegisterSource::Published(svd)) => {
            let path = timings.measure("read", || svd.fetch()).map_err(|cause| {
                let PublishedSvd { package, version, file, .. } = svd;
                Error::new(format!("cannot get the SVD of the {}: {cause}", chip.name)).help(format!(
                    "run this once where cargo reaches its registry; or take {file} from the vendor \
                     or from the crate {package} {version}, and name it in place of `--chip`"
                ))
            })?;
            from_path(&path, None, true, timings)
        }
        None => Err(Error::new(format!("no SVD of the {} is published", chip.name))
            .help("name the vendor's SVD in place of `--chip`; the chip's profile then applies")),
    }
}

/// The device of an SVD, a pack or a folder of C headers.
pub fn from_path(
    path: &Path,
    name: Option<&str>,
    heeds_remarks: bool,
    timings: &mut Timings,
) -> Result<Loaded> {
    let mut findings = Vec::new();
    let device = match path.is_dir() {
        true => {
            timings.measure("read", || headers::load(path, name, heeds_remarks, &mut findings))?
        }
        false => svd::load(path, name, &mut findings, timings)?,
    };
    // For a pack, the file to name is the SVD inside it.
    let path = device.info.origin.path().unwrap_or(path).to_owned();
    Ok(Loaded { path, device, findings })
}

impl Loaded {
    /// Applies the built-in profile, the user's fix files and the settings that name the core.
    pub fn apply_fixes(&mut self, config: &Config) -> Result<()> {
        let Self { device, findings, .. } = self;
        if !config.no_profile {
            apply_profile(device, findings)?;
        }
        let files = config
            .fixes
            .iter()
            .map(|path| Ok(Source::new(path, text::read_file(path, limits::FIX_FILE_BYTES)?)));
        fix::apply(device, files, findings)?;
        if device.format == Format::Headers && !marks_flags(device) {
            let message = "C headers do not say which bits are flags, and no fix marks any, so \
                `modify` on a status register would clear those that are pending";
            findings.push(NO_FLAGS_MARKED.finding(&*device.info.name, message));
        }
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

fn marks_flags(device: &Device) -> bool {
    device.registers().any(|it| it.register.fields.iter().any(|field| field.write_effect.is_flag()))
}

fn apply_profile(device: &mut Device, findings: &mut Vec<Finding>) -> Result<()> {
    for (name, text) in chips::files(device) {
        fix::apply_profile(device, &Source::new(name, text), findings)?;
    }
    for (name, number) in Chip::of(device).into_iter().flat_map(Chip::c_interrupts) {
        let others =
            device.interrupts.iter_mut().filter(|it| it.number == number && *it.info.name != *name);
        others.for_each(|interrupt| interrupt.c_name = Some(name.into()));
    }
    Ok(())
}

/// A built-in chip's core, for which no SVD is needed.
pub fn cpu_of(chip: Chip) -> Result<Cpu> {
    if let Some(RegisterSource::BuiltIn(data)) = chip.source() {
        return Ok(builtin::cpu(data));
    }
    let mut device = Device { info: Info::new(chip.name, ""), ..Device::default() };
    apply_profile(&mut device, &mut Vec::new())?;
    Ok(device.cpu)
}
