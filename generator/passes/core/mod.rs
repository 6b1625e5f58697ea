//! Holds the device to the Arm architecture, whatever its SVD says.

mod cores;
mod registers;

pub use cores::configure;

use crate::base::diagnostic::{Finding, Result};
use crate::model::Device;

const UNKNOWN: &str = "core-unknown";
const PRIORITY_BITS: &str = "core-priority-bits";
const INTERRUPT: &str = "core-interrupt";
const REGISTER: &str = "core-register";

/// The id of each kind of finding that [`enforce`] reports, and what it means.
pub const RULES: &[(&str, &str)] = &[
    (
        UNKNOWN,
        "The file does not say which core the chip has, so the crate has no vector table and no \
         `nvic` or `scb` module. `--core`, or `core` in the config, adds them.",
    ),
    (
        PRIORITY_BITS,
        "`nvicPrioBits` is missing, or is a number that the core cannot have. Armv6-M and Armv8-M \
         Baseline always have 2. On other cores `--priority-bits`, or `priority-bits` in the \
         config, gives the number.",
    ),
    (
        INTERRUPT,
        "An interrupt's number is beyond what the core's NVIC can have, so it is left out. If the \
         file names the wrong core, `--core` corrects that.",
    ),
    (
        REGISTER,
        "The file's description of an NVIC or SCB register contradicts the Arm architecture in \
         address, width or mask. The architecture wins: the register or field is corrected, or \
         left out where the core has none.",
    ),
];

/// Makes the device agree with its core's architecture.
///
/// Afterwards a Cortex-M's `priority_bits` is from 1 to 8, or else is not known.
pub fn enforce(device: &mut Device, findings: &mut Vec<Finding>) -> Result<()> {
    match device.cpu.architecture() {
        Some(architecture) => {
            cores::settle_priority_bits(device, architecture, findings);
            cores::drop_impossible_interrupts(device, architecture, findings);
            registers::enforce(device, architecture, findings);
        }
        None => {
            findings.extend(cores::unknown_core(device));
            registers::forbid_write_back(device);
        }
    }
    Ok(())
}
