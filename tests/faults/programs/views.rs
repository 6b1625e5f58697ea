//! The same bytes through other registers. The values are those of the fixtures' own fields.

use pac::mock::Chip;
use pac::{KILN, MODES, READS, TRIMMED, kiln, trimmed};

use crate::offered::{NotOffered, Try};

fn stored(chip: &Chip) -> u64 {
    chip.take_trace().writes().last().expect("a store").bits()
}

#[test]
fn modify_spares_the_flags_of_another_peripheral_at_the_address() {
    let chip = Chip::new();
    chip.set(KILN.irqoff(), |_| kiln::Irqoff::from_bits(0x1003));
    KILN.irqoff().modify(|r| r.with_hot(true));
    assert_eq!((stored(&chip), chip.get(KILN.irqoff()).bits()), (0x0001, 0x1002));
    KILN.irqoff().write_value(kiln::Irqoff::from_bits(0x1000));
    assert_eq!(chip.get(KILN.irqoff()).bits(), 0x0002);
}

#[test]
fn a_read_that_clears_does_so_through_a_wider_view() {
    let chip = Chip::new();
    assert!(Try(READS.ctrl()).modify() && !Try(READS.both()).modify());
    chip.set(READS.stat(), |r| r.with_lost(true));
    READS.both().read();
    assert!(!chip.get(READS.stat()).lost());
}

#[test]
fn bits_that_must_be_written_as_read_leave_only_modify() {
    let chip = Chip::new();
    chip.set(TRIMMED.trim(), |_| trimmed::Trim::from_bits(0x3700));
    assert!(!Try(TRIMMED.trim()).write());
    TRIMMED.trim().modify(|r| r.with_en(true));
    assert_eq!(stored(&chip), 0x3701);
}

#[test]
fn a_bit_is_a_flag_in_one_mode_and_a_setting_in_the_other() {
    let chip = Chip::new();
    chip.set(MODES.bake().ctrl(), |r| r.with_lost(true));
    MODES.bake().ctrl().write(|r| r.with_lost(true));
    assert!(!MODES.bake().ctrl().read().lost());
    MODES.dry().ctrl().write(|r| r.with_slow(true));
    assert!(MODES.dry().ctrl().read().slow());
}

#[test]
fn in_a_big_endian_word_the_first_byte_is_the_highest() {
    let chip = big_endian::mock::Chip::new();
    chip.set(big_endian::KILN.word(), |r| r.with_lost(true));
    assert_eq!(big_endian::KILN.top().read().bits(), 1);
    big_endian::KILN.top().modify(|r| r.with_gain(2));
    assert_eq!(chip.trace().writes()[0].bits(), 0x20);
}
