//! Register access for the sample chip. `build.rs` generates the code.
#![no_std]

include!(concat!(env!("OUT_DIR"), "/pac/src/items.rs"));

#[cfg(all(test, feature = "mock"))]
#[test]
fn the_kiln_takes_its_fuel() {
    let _chip = mock::Chip::new();
    KILN1.ctrl().modify(|r| r.with_fuel(kiln::Fuel::Gas));
    assert_eq!(KILN1.ctrl().read().bits(), 0x22);
}
