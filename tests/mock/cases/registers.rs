//! What the model does by itself, on widget.svd.

use pac::mock::Chip;
use pac::{UNIT0, UNIT1, unit};

#[test]
fn read_only_write_only_and_reserved_bits_ignore_a_write() {
    let chip = Chip::new();
    assert_eq!(UNIT0.ctrl().read().bits(), 0x8000_0100);
    UNIT0.ctrl().write_value(unit::Ctrl::from_bits(0x7FFF_FEDF));
    assert_eq!(UNIT0.ctrl().read().bits(), 0x8000_0107);
    assert_eq!(UNIT1.ctrl().read().bits(), 0x8000_0100);
    let held = chip.get(UNIT0.ctrl());
    assert_eq!((held.start(), held.cmd()), (true, unit::Cmd::Flush));
}

#[test]
fn each_write_effect_follows_its_truth_table() {
    let _chip = Chip::new();
    // Each field holds 1100, and 1010 is written to it.
    UNIT0.writes().write_value(unit::Writes::from_bits(0xAAAA_AAAA));
    let r = UNIT0.writes().read();
    assert_eq!([r.onetoclear(), r.onetoset(), r.onetotoggle()], [0b0100, 0b1110, 0b0110]);
    assert_eq!([r.zerotoclear(), r.zerotoset(), r.zerototoggle()], [0b1000, 0b1101, 0b1001]);
    assert_eq!(r.bits() >> 24, 0xF0);
}

#[test]
fn a_read_has_its_effect_and_a_look_has_none() {
    let chip = Chip::new();
    chip.set(UNIT0.reads(), |_| unit::Reads::from_bits(0x555));
    assert_eq!(chip.get(UNIT0.reads()).bits(), 0x555);
    assert_eq!([(); 2].map(|()| UNIT0.reads().read().bits()), [0x555, 0x5F0]);
}

#[test]
fn a_fifo_gives_each_value_once_and_does_not_echo() {
    let chip = Chip::new();
    chip.set(UNIT0.fifo(), |_| unit::Fifo::from_bits(7));
    UNIT0.fifo().write_value(unit::Fifo::from_bits(9));
    assert_eq!([(); 2].map(|()| UNIT0.fifo().read().bits()), [7, 0]);
    chip.queue(UNIT0.fifo(), [1, 2].map(unit::Fifo::from_bits));
    assert_eq!([(); 3].map(|()| UNIT0.fifo().read().bits()), [1, 2, 0]);
}

#[test]
fn only_the_first_write_to_a_write_once_register_counts() {
    let _chip = Chip::new();
    for bits in [5, 6] {
        UNIT0.key().write_value(unit::Key::from_bits(bits));
        assert_eq!(UNIT0.key().read().bits(), 5);
    }
}

#[test]
fn views_of_different_widths_share_their_bytes() {
    let chip = Chip::new();
    assert_eq!(UNIT0.high().read().bits(), 0x4433);
    UNIT0.high().write_value(unit::High::from_bits(0xBEEF));
    UNIT0.low().write_value(unit::Low::from_bits(0x99));
    assert_eq!(UNIT0.word().read().bits(), 0xBEEF_2299);
    chip.write_at(0x5000_0015, 0x77u8);
    assert_eq!(chip.read_at::<u16>(0x5000_0014), 0x7799);
    assert_eq!(UNIT0.wide().read().bits(), 0x0123_4567_89AB_CDEF);
    assert_eq!(chip.read_at::<u32>(0x5000_0024), 0x0123_4567);
}

#[test]
fn on_a_big_endian_chip_the_first_byte_is_the_highest() {
    let _chip = big_endian::mock::Chip::new();
    big_endian::UNIT0.word().write_value(big_endian::unit::Word::from_bits(0xAABB_CCDD));
    assert_eq!(big_endian::UNIT0.high().read().bits(), 0xCCDD);
}

#[test]
fn a_read_only_and_a_write_only_register_at_one_address_are_apart() {
    let chip = Chip::new();
    UNIT0.tx().write_value(unit::Tx::from_bits(0x41));
    assert_eq!((UNIT0.rx().read().bits(), chip.get(UNIT0.tx()).bits()), (0x55, 0x41));
    assert_eq!(chip.trace().to_string(), "write UNIT0.TX = 0x41\nread UNIT0.RX = 0x55\n");
}

#[test]
#[should_panic(expected = "cannot read 32 bits at 0x5000001C: the address is unmapped")]
fn a_hole_fails_the_test() {
    Chip::new().read_at::<u32>(0x5000_001C);
}

#[test]
#[should_panic(expected = "cannot write 32 bits at 0x50000018: the address is unmapped")]
fn an_access_that_is_wider_than_its_register_fails_the_test() {
    Chip::new().write_at(0x5000_0018, 0u32);
}

#[test]
#[should_panic(expected = "not aligned")]
fn an_unaligned_access_fails_the_test() {
    Chip::new().read_at::<u32>(0x5000_0006);
}
