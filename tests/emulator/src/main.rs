//! Runs firmware in Unicorn, and prints what happened as JSON.

mod boot;
mod chip;
mod count;
mod devices;
mod ram;
mod unicorn;

use std::error::Error;
use std::path::Path;

const USAGE: &str = "usage: emulator count, or emulator boot CHIP IMAGE [--vectors HEX] \
                     [--set HEX=HEX]... [--with IMAGE] [--serial TEXT] [--limit INSTRUCTIONS]";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let report = match arguments[..] {
        ["count"] => count::count()?,
        ["boot", chip, image, ref flags @ ..] => {
            let chip = chip::named(chip).ok_or("unknown chip")?;
            boot::boot(Path::new(image), &chip, &options(flags)?)?
        }
        _ => return Err(USAGE.into()),
    };
    println!("{report:#}");
    Ok(())
}

fn options(flags: &[&str]) -> Result<boot::Options, Box<dyn Error>> {
    let hex = |text: &str| u32::from_str_radix(text.trim_start_matches("0x"), 16);
    let mut options = boot::Options { limit: 1_000_000, ..Default::default() };
    for flag in flags.chunks(2) {
        match *flag {
            ["--vectors", address] => options.vectors = hex(address)?,
            ["--with", image] => options.other_image = Some(image.into()),
            ["--serial", text] => options.serial_input = text.to_owned(),
            ["--limit", instructions] => options.limit = instructions.parse()?,
            ["--set", preset] => {
                let (address, value) = preset.split_once('=').ok_or(USAGE)?;
                options.presets.push((hex(address)?, hex(value)?));
            }
            _ => return Err(USAGE.into()),
        }
    }
    Ok(options)
}
