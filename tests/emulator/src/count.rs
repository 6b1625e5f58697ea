//! Instructions a byte, to copy and to zero 4 KiB of aligned memory, for three start-up routines.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::boot::{Options, boot};
use crate::chip;

/// As in counted/src/lib.rs.
const BYTES: f64 = 4096.0;

pub fn count() -> Result<Value, Box<dyn Error>> {
    let mut report = json!({ "bytes": BYTES as u32 });
    for (target, chip) in [("thumbv7em-none-eabihf", "S32K144"), ("thumbv6m-none-eabi", "S32K118")]
    {
        let programs = build(target)?;
        let chip = chip::named(chip).ok_or("unknown chip")?;
        let run = |program: &str, watched: Option<&str>| -> Result<Value, Box<dyn Error>> {
            let watched = watched.map(str::to_owned);
            let options = Options { watched, limit: 1_000_000, ..Options::default() };
            let run = boot(&programs.join(program), &chip, &options)?;
            if run["end"] != "asleep" {
                return Err(format!("{program} ended with {}", run["end"]).into());
            }
            Ok(run)
        };
        let per_byte = |count: &Value| count.as_f64().map(|count| count / BYTES);
        // Whole calls, from the first instruction to the return.
        for routine in ["init_data_bss", "byte_loop"] {
            let run = run("counted_tables", Some(routine))?;
            report[target][routine] = json!({
                "copy": per_byte(&run["calls"][0]),
                "zero": per_byte(&run["calls"][1]),
                "code_bytes": run["watched_size"],
            });
        }
        // All of Reset, in a program that has only .data or only .bss.
        report[target]["cortex_m_rt"] = json!({
            "copy": per_byte(&run("counted_data", None)?["at_main"]["instructions"]),
            "zero": per_byte(&run("counted_bss", None)?["at_main"]["instructions"]),
        });
    }
    Ok(report)
}

/// Builds counted/, and gives the folder of its programs.
fn build(target: &str) -> Result<PathBuf, Box<dyn Error>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("counted");
    let program = std::env::current_exe()?;
    let target_folder =
        program.ancestors().nth(2).ok_or("this program is not where cargo put it")?;
    let status = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--target", target, "--target-dir"])
        .arg(target_folder)
        .current_dir(package)
        .status()?;
    if !status.success() {
        return Err(format!("cannot build the counted programs for {target}").into());
    }
    Ok(target_folder.join(target).join("release"))
}
