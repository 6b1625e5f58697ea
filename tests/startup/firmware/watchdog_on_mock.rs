//! On the host, the watchdog functions make the same accesses to the mock chip.

use pac::mock::{Access, Chip};
use pac::watchdog::{self, Clock, Config, Locked};

const CS: usize = 0x4005_2000;
const CNT: usize = CS + 4;

fn writes(chip: &Chip) -> Vec<Access> {
    chip.take_trace().writes().iter().copied().collect()
}

fn main() {
    let chip = Chip::new();
    assert_eq!(watchdog::configure(Config::new(Clock::Bus, 500).with_window(20)), Ok(()));
    watchdog::refresh();
    let expected: [(usize, u32); 5] =
        [(CNT, 0xD928_C520), (CS, 0xA0A0), (CS + 8, 500), (CS + 12, 20), (CNT, 0xB480_A602)];
    assert_eq!(writes(&chip), expected.map(|(address, bits)| Access::write_at(address, bits)));

    // Configured without updates, and with 16-bit keys.
    chip.set(pac::WDOG.cs(), |_| pac::wdog::Cs::from_bits(0x0580));
    assert_eq!(watchdog::disable(), Err(Locked));
    watchdog::refresh();
    assert_eq!(writes(&chip), [0xA602_u16, 0xB480].map(|half| Access::write_at(CNT, half)));
}
