//! `pacsmith verify`.

use std::path::PathBuf;

use super::input::CrateInput;
use super::progress;
use crate::base::diagnostic::Result;
use crate::base::threads;
use crate::output::Record;
use crate::pipeline::load::{as_written, fixed};
use crate::plan::Package;
use crate::report::verify::{json, text};
use crate::report::{Format, Outcome};
use crate::tools::verify::{Verification, verify};

const AFTER_HELP: &str = "\
This compiles the crate's source with rustc and runs it on this machine. The built-in tables come
from NXP's C headers, not from the reference manual. A chip without a table is compared with
svd-parser's own reading of its SVD. Write effects, enum values, indexes and wiring are checked too,
and the report says what each was compared with.

Examples:
  pacsmith verify {CHIP}.svd -o {chip}-pac
  pacsmith verify                         # as pacsmith.toml says
  pacsmith verify --against manual.csv --excuses known.csv";

/// Check the compiled crate against documented addresses, masks and IRQ numbers
#[derive(clap::Args)]
#[command(after_help = super::with_chip(AFTER_HELP))]
pub struct Args {
    /// A table with the columns kind,peripheral,register,field,value, or a folder of C headers [default: the chip's built-in one]
    #[arg(long, value_name = "CSV")]
    against: Option<PathBuf>,
    /// A file of known differences, besides those of the config; can be repeated
    #[arg(long, value_name = "CSV")]
    excuses: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: CrateInput,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut config = args.input.config()?;
    config.verify.against = args.against.or(config.verify.against);
    config.verify.excuses.extend(args.excuses);
    let members = config.members();
    let loaded = members.iter().map(|member| {
        let mut timings = progress::timings();
        let written = as_written(member, &mut timings)?;
        Ok((fixed(written.clone(), member, &mut timings)?.device, written.device))
    });
    let devices = loaded.collect::<Result<Vec<_>>>()?;
    let package = Package::new(&Vec::from_iter(devices.iter().map(|it| &it.0)), &config);
    progress::show("compile and run the crate");
    let each = threads::map(devices.iter().zip(&members), |((device, written), member)| {
        verify(device, written, &package, member)
    });
    let all = each.into_iter().collect::<Result<Vec<_>>>()?;
    progress::end();
    args.format.print(
        "verify",
        || text(&all),
        || json(&all, Record::digest_in(&package.folder)),
    )?;
    Ok(Outcome::found_if(all.iter().any(Verification::has_failed)))
}
