//! The second half of the pipeline: from a device to the files of its crate.

use super::load::{Loaded, load};
use crate::base::Files;
use crate::base::diagnostic::Result;
use crate::base::timings::Timings;
use crate::config::Config;
use crate::emit;
use crate::output::Record;
use crate::plan::{self, Options, Package};
use crate::view::surface::Surface;
use crate::view::unmarked_flags;

/// A whole crate, in memory.
pub struct Crate {
    /// Its device, with what every stage noticed.
    pub loaded: Loaded,
    pub package: Package,
    pub files: Files,
    pub surface: Surface,
}

/// Every stage, from the settings to the crate.
pub fn generate(config: &Config, timings: &mut Timings) -> Result<Crate> {
    from_loaded(load(config, timings)?, config, timings)
}

/// The stages after loading.
pub fn from_loaded(mut loaded: Loaded, config: &Config, timings: &mut Timings) -> Result<Crate> {
    let Loaded { device, findings, .. } = &mut loaded;
    let plan = timings.measure("plan", || plan::plan(device, findings));
    // Of what only `lint` looks for otherwise, this makes the generated code do harm.
    timings.measure("plan", || unmarked_flags::check(device, findings));
    let options = Options::new(device, config);
    timings.begin("emit");
    let mut files = emit::rust::emit(&plan, &options, timings)?;
    let surface = timings.measure("write", || Surface::of(&plan, &options));
    timings.measure("write", || Record::add_to(&mut files, Some(&surface)));
    Ok(Crate { loaded, package: options.package, files, surface })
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
