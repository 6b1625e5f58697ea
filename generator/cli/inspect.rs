//! `pacsmith inspect`.

use std::path::PathBuf;

use super::input::DeviceOptions;
use crate::base::diagnostic::{Error, Result};
use crate::base::number::Number;
use crate::base::timings::Timings;
use crate::pipeline::load;
use crate::report::inspect::{json, text};
use crate::report::{Format, Outcome};
use crate::tools::inspect::{self, FileFormat, Image, Target};

const AFTER_HELP: &str = "\
Examples:
  pacsmith inspect target/thumbv7em-none-eabihf/release/blink --svd {CHIP}.svd
  pacsmith inspect firmware.hex --chip {CHIP}
  pacsmith inspect application.bin --chip {CHIP} --base 0x8000
  pacsmith inspect bootloader.elf application.elf --chip {CHIP}

Exit status: 0 no fault found, 1 the image has a fault, 2 it could not be read.";

/// Check that a firmware image is safe to flash
#[derive(clap::Args)]
#[command(after_help = super::with_chip(AFTER_HELP))]
pub struct Args {
    /// An ELF, Intel HEX, S-record or raw binary file; or several that share one chip
    #[arg(required = true)]
    firmware: Vec<PathBuf>,
    /// Take the memory map from this SVD or pack [default: `svd` in the config]
    #[arg(long, short_alias = 'i', value_name = "SVD")]
    svd: Option<PathBuf>,
    /// Where a raw binary will be flashed; one for each, in their order [default: the start of flash]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    base: Vec<u64>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: DeviceOptions,
}

fn address(text: &str) -> Result<u64, String> {
    let number = Number::parse_pasted(text, 32).map_err(|error| error.to_string())?;
    number.in_bits(32).ok_or_else(|| "an address has at most 32 bits".to_owned())
}

pub fn run(Args { firmware, svd, base, format, options }: Args) -> Result<Outcome> {
    // An image can be inspected without a chip, so no config is looked for above.
    let config = options.config_here(Vec::from_iter(svd))?;
    let candidates = match config.chip()? {
        Some(name) => vec![Target::of_chip(name, &config)?],
        None if !config.names_a_device() => Target::unnamed(&config)?,
        _ => vec![Target::of_device(&load::load(&config, &mut Timings::default())?.device)],
    };
    let (mut images, mut bases) = (Vec::new(), base.iter().copied().peekable());
    for path in &firmware {
        let image = Image::read(path, bases.peek().copied(), |bytes| {
            Target::usual_base(&candidates, bytes)
        })?;
        bases.next_if(|_| image.format == FileFormat::Binary);
        images.push(image);
    }
    if let Some(path) = firmware.last().filter(|_| bases.peek().is_some()) {
        let error = Error::new("this file has addresses of its own, or has its `--base` already");
        return Err(error
            .in_file(path)
            .help("`--base` is for raw binaries, one for each in their order"));
    }
    let mut binaries = images.iter().filter(|image| image.format == FileFormat::Binary);
    if let Some(Image { path, .. }) = binaries.nth(base.len().max(1)) {
        let error = Error::new("a raw binary does not say where it belongs").in_file(path);
        return Err(error.help("give `--base` once for each binary, in their order"));
    }
    let target = Target::likeliest(&candidates, images[0].start()).with_kept_ram(&images);
    let all = inspect::inspect_together(&images, &target);
    format.print("inspect", || text(&all), || json(&all))?;
    Ok(Outcome::found_if(all.faults() > 0))
}
