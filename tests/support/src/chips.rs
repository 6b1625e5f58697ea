//! The crates of NXP's chips, which all test programs share, so that cargo builds each only once
//! for a target and a set of features.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use crate::{S32K3_CHIPS, run, scratch, vendor_svd, write};

/// The folder of a chip's crate, such as `S32K144`'s, with default settings. No test may change it.
#[macro_export]
macro_rules! chip_crate {
    ($chip:expr) => {
        $crate::chip_crate($crate::pacsmith!(), $chip)
    };
}

/// Generates the crate, unless this build of pacsmith has done so.
#[doc(hidden)]
pub fn chip_crate(mut pacsmith: Command, chip: &str) -> PathBuf {
    let folder = scratch(&format!("chips/{chip}"));
    let lock = File::create(folder.with_extension("lock")).expect("target/ is writable");
    lock.lock().expect("files can be locked");
    let built = fs::metadata(pacsmith.get_program()).and_then(|program| program.modified());
    let built = format!("{:?}", built.expect("pacsmith is built"));
    let stamp = folder.with_extension("stamp");
    if !fs::read_to_string(&stamp).is_ok_and(|stamp| stamp == built) {
        let input = if S32K3_CHIPS.contains(&chip) {
            format!("--chip={chip}").into()
        } else {
            vendor_svd(chip)
        };
        run(pacsmith.arg("generate").arg(input).args(["--force", "-o"]).arg(&folder)).succeeded();
        write(&stamp, built);
    }
    folder
}
