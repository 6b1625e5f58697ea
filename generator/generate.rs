//! The second half of the pipeline: from a device to the files of its crate.

use std::path::PathBuf;

use crate::config::Config;
use crate::diagnostic::Result;
use crate::diff::Surface;
use crate::emit::{self, Files, Options, Package};
use crate::load::Loaded;
use crate::model::Device;
use crate::output::Record;
use crate::plan;
use crate::timings::Timings;

/// A whole crate, in memory.
pub struct Crate {
    pub name: String,
    /// Where the settings put it.
    pub folder: PathBuf,
    pub files: Files,
    pub surface: Surface,
}

/// Plans and emits the crate. What planning notices is added to the findings of `loaded`.
pub fn generate(loaded: &mut Loaded, config: &Config, timings: &mut Timings) -> Result<Crate> {
    let Loaded { device, findings, .. } = loaded;
    let plan = timings.measure("plan", || plan::plan(device, findings));
    let options = options(device, config);
    timings.begin("emit");
    let mut files = emit::emit(&plan, &options, timings)?;
    let surface = timings.measure("write", || {
        let surface = Surface::of(&plan, &options);
        Record::add_to(&mut files, Some(&surface));
        surface
    });
    let name = options.package.name;
    let folder = config.output.clone().unwrap_or_else(|| (&name).into());
    Ok(Crate { name, folder, files, surface })
}

pub fn options(device: &Device, config: &Config) -> Options {
    Options {
        package: Package::new(device, config),
        descriptions: config.descriptions,
        peripheral_features: config.peripheral_features,
    }
}

/// The code and the interrupts' linker script, with a root that `include!` can take.
pub fn includable(files: &Files) -> Files {
    let is_needed = |path: &str| path.starts_with("src/") || path == "device.x";
    let needed = files.iter().filter(|(path, _)| is_needed(path));
    let mut files: Files = needed.map(|(path, text)| (path.clone(), text.clone())).collect();
    let root = files.remove("src/lib.rs").unwrap_or_default();
    // An included file cannot have inner attributes.
    let items = root.lines().filter(|line| !line.starts_with("//!") && !line.starts_with("#!["));
    files.insert("src/items.rs".to_owned(), items.flat_map(|line| [line, "\n"]).collect());
    Record::add_to(&mut files, None);
    files
}
