//! `pacsmith decode`.

use super::input::Input;
use crate::base::diagnostic::Result;
use crate::base::timings::Timings;
use crate::pipeline::load;
use crate::report::{self, Format, Outcome};
use crate::tools::decode;

const AFTER_HELP: &str = "\
Examples:
  pacsmith decode {CHIP}.svd --register LPUART1.STAT --value 0x00C80000
  pacsmith decode --register 'PORTD->PCR[15]' --value 256
  pacsmith decode --register 0x40064010 --value 0x06010001 --format json";

/// Show a register's value as named fields, and mark what differs from reset
#[derive(clap::Args)]
#[command(after_help = super::with_chip(AFTER_HELP))]
pub struct Args {
    /// The register: PORTD.PCR15, PORTD_PCR15 or 0x4004C03C
    #[arg(long, value_name = "NAME|ADDRESS")]
    register: String,
    /// Its value: 0x1F, 0b11111 or 31
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    value: String,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: Input,
}

pub fn run(Args { register, value, format, input }: Args) -> Result<Outcome> {
    let device = load::load(&input.config()?, &mut Timings::default())?.device;
    for text in [&register, &value] {
        super::note_doubt(text);
    }
    let views = decode::decode(&device, &register, &value)?;
    match format {
        Format::Text => report::print(&report::decode::text(&views))?,
        Format::Json => {
            report::print_json("decode", &report::decode::json(&device.info.name, &views))?;
        }
    }
    Ok(Outcome::Clean)
}
