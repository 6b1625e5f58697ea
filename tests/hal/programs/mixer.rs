#![cfg(test)]

use pac::MIXER;
use pac::mixer::{Level, Mixer, Mute, Speed, Valve};

#[test]
fn signed_fields_keep_their_sign_and_their_bits() {
    for trim in -16..=15 {
        let level = Level::from_bits(0x20).with_trim(trim);
        assert_eq!((level.trim(), level.bits()), (trim, 0x20 | (trim as u32 & 0x1F)));
    }
    assert_eq!(Level::from_bits(0x8_0000).drift(), -2048);
    assert_eq!(Level::RESET.with_drift(-1).bits(), 0xF_FF00);
    for too_wide in [16, -17] {
        assert!(std::panic::catch_unwind(|| Level::RESET.with_trim(too_wide)).is_err());
    }
}

#[test]
fn a_bit_has_names_and_a_view_spans_fields() {
    assert_eq!(Level::RESET.with_mute(Mute::Quiet).bits(), 0x20);
    assert_eq!(Level::RESET.with_both(0x21).mute(), Mute::Quiet);
}

#[test]
fn numbered_fields_have_an_index_unless_its_name_is_taken() {
    let speed = Speed::RESET.with_gear(1, 1).with_gear(2, 2).with_gear(3, 3);
    assert_eq!((speed.bits(), speed.gear(2)), (0x1000_0308, 2));
    assert_eq!(Speed::RESET.with_pin(true).bits(), 0x1_0000);
}

#[test]
#[should_panic = "index out of range: gear has 3 elements: 1 to 3"]
fn a_fields_index_is_checked() {
    let _ = Speed::RESET.gear(0);
}

#[test]
fn the_svds_other_names_reach_the_api() {
    assert_eq!(MIXER.tank_glaze().as_ptr() as usize, 0x1014);
    assert_eq!(Valve::RESET.with_open_cold(true).bits(), 2);
    let chip = pac::mock::Chip::new();
    MIXER.mode_dry().write(|r| r.with_hot(true));
    assert_eq!(chip.get(MIXER.mode_wash()).bits(), 2);
    // The register keeps the name that a helper would have.
    assert_eq!(MIXER.interrupts().as_ptr() as usize, 0x1024);
}

#[test]
fn a_handle_is_made_from_an_address() {
    // SAFETY: nothing is read or written.
    const OTHER: Mixer = unsafe { Mixer::from_address(0x8000) };
    assert_eq!(OTHER.tank(1).as_ptr() as usize, 0x8014);
}
