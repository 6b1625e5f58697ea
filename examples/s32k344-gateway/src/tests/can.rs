use std::sync::atomic::Ordering::Relaxed;

use pac::can::Fltconf;
use pac::mock::Chip;

use super::{assert_writes, preset, word, writes};
use crate::board::{CAN, CAN_BIT_RATE, CAN_RX, CAN_TX};
use crate::can::{self, Inbox, QUEUE_LENGTH};
use crate::line::{Status, line};

fn at(offset: usize) -> usize {
    CAN.as_ptr() as usize + offset
}

fn started_chip() -> Chip {
    let chip = Chip::strict();
    // The module is disabled, and not ready.
    preset(&chip, CAN.mcr(), 0xD890_000F);
    preset(&chip, CAN.iflag1(), 0);
    chip.on_write(CAN.mcr(), |chip, new| {
        let is_frozen = new.frz() && new.halt();
        chip.set(CAN.mcr(), |r| {
            r.with_frzack(is_frozen).with_notrdy(is_frozen).with_softrst(false)
        });
    });
    assert_eq!(can::init(), Ok(()));
    chip
}

/// Puts a frame's four words into the FIFO's output.
fn arrive(chip: &Chip, words: [u32; 4]) {
    for (index, word) in words.into_iter().enumerate() {
        chip.write_at(at(0x80 + 4 * index), word);
    }
    chip.set(CAN.iflag1(), |r| r.with_buf5i(true));
}

#[test]
fn the_module_is_set_up_while_it_is_frozen() {
    let chip = started_chip();
    let writes = writes(&chip);
    let last = |address| *writes.iter().rev().find(|it| it.address() == address).unwrap();
    // 80 MHz, and 1 + 7 + 6 + 2 time quanta in a bit.
    let divider = 80_000_000 / 16 / CAN_BIT_RATE;
    #[rustfmt::skip]
    let expected = [
        (0x04, (divider - 1) << 24 | 0x69_0006),
        // The first two of CAN_FILTERS and their masks, and the last filter and the mask that it shares.
        (0xE0, 0x0800_0000), (0x880, 0x7800_0000), (0xE4, 1 << 30), (0x884, 1 << 30),
        (0x11C, 0x0800_0000), (0x48, 0x7800_0000),
        // The FIFO's interrupts.
        (0x28, 0xA0),
    ];
    let expected = expected.map(|(offset, bits)| word((at(offset), bits)));
    assert_writes(&expected.map(|it| last(it.address())), &expected);

    let (start, before) = writes.split_last().unwrap();
    assert!(start.address() == at(0) && start.bits() & 0xF001_007F == 0x2001_0009, "{start}");
    for write in before.iter().filter(|it| it.address() == at(0)) {
        assert!(write.bits() & 0x5000_0000 == 0x5000_0000, "{write} ends the freeze");
    }
    // The pins come just before the start.
    CAN_RX.connect().and(CAN_TX.connect()).unwrap();
    let pins = super::writes(&chip);
    assert_writes(&before[before.len() - pins.len()..], &pins);
}

#[test]
fn each_kind_of_frame_becomes_its_line() {
    let (chip, inbox) = (started_chip(), Inbox::new());
    for (words, text) in [
        ([0x0005_0000, 0x123 << 18, 0x1122_3344, 0x5566_7788], "123#1122334455"),
        ([0x006F_0000, 0x18FE_F100, 0x0102_0304, 0x0506_0708], "18FEF100#0102030405060708"),
        ([0x0012_0000, 0x1FF << 18, 0, 0], "1FF#R2"),
    ] {
        arrive(&chip, words);
        inbox.on_interrupt(60_000_040);
        let frame = inbox.frames.try_receive().unwrap();
        assert_eq!(*line(frame), format!("(1.500001) can0 {text}\n"));
        assert!(inbox.frames.is_empty());
    }
}

#[test]
fn lost_frames_are_counted() {
    let (chip, inbox) = (started_chip(), Inbox::new());
    chip.set(CAN.iflag1(), |r| r.with_buf7i(true));
    for _ in 0..QUEUE_LENGTH + 3 {
        arrive(&chip, [0; 4]);
        inbox.on_interrupt(0);
    }
    assert_eq!([&inbox.dropped, &inbox.overflows].map(|it| it.load(Relaxed)), [3, 1]);
    assert_eq!((inbox.frames.len(), chip.get(CAN.iflag1()).bits()), (QUEUE_LENGTH, 0));
}

#[test]
fn the_longest_status_fits_its_line() {
    let [forwarded, dropped, overflows, unsent] = [u32::MAX; 4];
    let status = Status { forwarded, dropped, overflows, unsent, bus: Fltconf::ErrorPassive };
    assert!(line(status).ends_with("unsent=4294967295 bus=passive\n"));
}
