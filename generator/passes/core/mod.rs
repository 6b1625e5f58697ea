//! Holds the device to the Arm architecture, whatever its SVD says.

mod cores;
mod registers;

pub use cores::configure;

use crate::base::diagnostic::Finding;
use crate::model::Device;

/// Makes the device agree with its core's architecture.
///
/// Afterwards a Cortex-M's `priority_bits` is from 1 to 8, or else is not known.
pub fn enforce(device: &mut Device, findings: &mut Vec<Finding>) {
    findings.extend(cores::big_endian(device));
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
}
