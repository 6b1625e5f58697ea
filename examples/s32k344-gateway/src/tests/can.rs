use std::sync::atomic::Ordering::Relaxed;

use pac::CAN_0;
use pac::can::Fltconf;
use pac::mock::Chip;

use super::writes;
use crate::can::{self, Inbox, QUEUE_LENGTH};
use crate::line::{Status, line};

const BASE: usize = 0x4030_4000;

fn started_chip() -> Chip {
    let chip = Chip::strict();
    chip.on_write(CAN_0.mcr(), |chip, new| {
        let is_frozen = new.frz() && new.halt();
        chip.set(CAN_0.mcr(), |r| r.with_frzack(is_frozen).with_softrst(false));
    });
    assert_eq!(can::init(), Ok(()));
    chip
}

/// Puts a frame's four words into the FIFO's output.
fn arrive(chip: &Chip, words: [u32; 4]) {
    for (index, word) in words.into_iter().enumerate() {
        chip.write_at(BASE + 0x80 + 4 * index, word);
    }
    chip.set(CAN_0.iflag1(), |r| r.with_buf5i(true));
}

#[test]
fn the_module_is_set_up_while_it_is_frozen() {
    let chip = started_chip();
    let writes = writes(&chip);
    let last = |address| writes.iter().rev().find(|it| it.0 == address).unwrap().1;
    // 80 MHz / 10 / (1 + 7 + 6 + 2) is 500 kbit/s.
    assert_eq!(last(BASE + 4), 0x0969_0006);
    // The first two filters and their masks, and the last filter and the mask that it shares.
    let filters = [0xE0, 0x880, 0xE4, 0x884, 0x11C, 0x48].map(|offset| last(BASE + offset));
    assert_eq!(filters, [0x0800_0000, 0x7800_0000, 1 << 30, 1 << 30, 0x0800_0000, 0x7800_0000]);
    // PTA6 and its input multiplexer, PTA7, and the FIFO's interrupts.
    let others = [0x4029_0258, 0x4029_0A40, 0x4029_025C, BASE + 0x28].map(last);
    assert_eq!(others, [1 << 19, 2, 0x20_0004, 0xA0]);

    let (&(address, start), before) = writes.split_last().unwrap();
    assert_eq!((address, start & 0xF001_007F), (BASE, 0x2001_0009));
    assert!(before.iter().all(|&(at, bits)| at != BASE || bits & 0x5000_0000 == 0x5000_0000));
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
    chip.set(CAN_0.iflag1(), |r| r.with_buf7i(true));
    for _ in 0..QUEUE_LENGTH + 3 {
        arrive(&chip, [0; 4]);
        inbox.on_interrupt(0);
    }
    assert_eq!([&inbox.dropped, &inbox.overflows].map(|it| it.load(Relaxed)), [3, 1]);
    assert_eq!((inbox.frames.len(), chip.get(CAN_0.iflag1()).bits()), (QUEUE_LENGTH, 0));
}

#[test]
fn the_longest_status_fits_its_line() {
    let [forwarded, dropped, overflows, unsent] = [u32::MAX; 4];
    let status = Status { forwarded, dropped, overflows, unsent, bus: Fltconf::ErrorPassive };
    assert!(line(status).ends_with("unsent=4294967295 bus=passive\n"));
}
