//! Keeps the chip starting again after a reset by the watchdog.

use pac::MC_RGM;

/// Clears the count of functional resets, such as the watchdog's. After too many, the boot firmware
/// parks the core in its recovery mode, and the program does not start.
pub fn forget_earlier_resets() {
    // Any write to the threshold clears the count, by NXP's driver for the MCX E31.
    MC_RGM.fret().write_value(MC_RGM.fret().read());
}
