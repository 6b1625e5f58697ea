//! `pacsmith inspect`.

use std::path::PathBuf;

use super::input::DeviceOptions;
use crate::base::diagnostic::Result;
use crate::base::number::Number;
use crate::base::timings::Timings;
use crate::pipeline::load;
use crate::report::{self, Format, Outcome};
use crate::tools::inspect::{self, Image, Target};

const AFTER_HELP: &str = "\
Examples:
  pacsmith inspect target/thumbv7em-none-eabihf/release/blink --svd {CHIP}.svd
  pacsmith inspect firmware.hex --chip {CHIP}
  pacsmith inspect application.bin --chip {CHIP} --base 0x8000

Exit status: 0 no fault found, 1 the image has a fault, 2 it could not be read.";

/// Check that a firmware image is safe to flash
#[derive(clap::Args)]
#[command(after_help = super::with_chip(AFTER_HELP))]
pub struct Args {
    /// An ELF, Intel HEX, S-record or raw binary file
    firmware: PathBuf,
    /// Take the memory map from this SVD or pack [default: `svd` in the config]
    #[arg(long, short_alias = 'i', value_name = "SVD")]
    svd: Option<PathBuf>,
    /// Where a raw binary will be flashed [default: the start of flash]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    base: Option<u64>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: DeviceOptions,
}

fn address(text: &str) -> Result<u64, String> {
    super::note_doubt(text);
    let number = Number::parse(text).map_err(|error| error.to_string())?;
    number.in_bits(32).ok_or_else(|| "an address has at most 32 bits".to_owned())
}

pub fn run(Args { firmware, svd, base, format, options }: Args) -> Result<Outcome> {
    let config = options.config(svd)?;
    let candidates = match (&config.chip, &config.svd) {
        (Some(name), _) => vec![Target::of_chip(name, &config)?],
        (None, None) => Target::unnamed(&config)?,
        _ => vec![Target::of_device(&load::load(&config, &mut Timings::default())?.device)],
    };
    let image = Image::read(&firmware, base, |bytes| Target::usual_base(&candidates, bytes))?;
    let target = Target::likeliest(&candidates, image.start());
    let inspection = inspect::inspect(&image, target);
    match format {
        Format::Text => {
            report::print(&report::inspect::text(&firmware, &image, target, &inspection))?;
        }
        Format::Json => {
            let json = report::inspect::json(&firmware, &image, target, &inspection);
            report::print_json("inspect", &json)?;
        }
    }
    Ok(Outcome::found_if(inspection.faults() > 0))
}
