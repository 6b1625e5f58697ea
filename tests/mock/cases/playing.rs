//! The life of a chip, and what a test can do with it, on widget.svd.

use std::cell::RefCell;
use std::rc::Rc;

use pac::mock::{Access, Chip};
use pac::unit::{self, Ctrl, State};
use pac::{Peripherals, UNIT0, UNIT1};

fn wait_until_off() {
    while UNIT0.ctrl().read().state() != State::Off {}
}

#[test]
#[should_panic(expected = "UNIT1.CTRL was used, but this thread has no mock chip: begin the test")]
fn an_access_after_the_chip_is_gone_says_what_to_do() {
    drop(Chip::new());
    UNIT1.ctrl().read();
}

#[test]
fn each_thread_has_its_own_chip() {
    let chip = Chip::new();
    UNIT0.ctrl().modify(|r| r.with_en(true));
    let without = std::thread::spawn(|| UNIT0.ctrl().read());
    let with = std::thread::spawn(|| (Chip::new(), UNIT0.ctrl().read().en()).1);
    assert!(without.join().is_err());
    assert!(!with.join().unwrap());
    assert_eq!(chip.trace().len(), 2);
}

#[test]
fn peripherals_can_be_taken_once_for_each_chip() {
    let takes = || [(); 2].map(|()| Peripherals::take().is_some());
    let _outer = Chip::new();
    assert_eq!(takes(), [true, false]);
    let inner = Chip::new();
    assert_eq!(takes(), [true, false]);
    drop(inner);
    assert_eq!(takes(), [false, false]);
}

#[test]
fn read_only_fields_are_set_by_name() {
    let chip = Chip::new();
    chip.set(UNIT0.ctrl(), |r| r.with_state(State::Off).with_level(9));
    assert_eq!(chip.trace(), []);
    assert_eq!(UNIT0.ctrl().read().bits(), 0x8000_9000);
}

#[test]
#[should_panic(expected = "too wide for its field")]
fn a_read_only_field_takes_no_value_that_is_too_wide() {
    let _ = Ctrl::RESET.with_level(16);
}

#[test]
fn queued_values_are_read_in_order_and_the_last_stays() {
    let chip = Chip::new();
    chip.queue(UNIT0.ctrl(), [1, 2].map(|level| Ctrl::RESET.with_level(level)));
    chip.queue(UNIT0.ctrl(), [Ctrl::RESET.with_level(3)]);
    assert_eq!([(); 4].map(|()| UNIT0.ctrl().read().level()), [1, 2, 3, 3]);
}

#[test]
fn closures_play_the_hardware() {
    let chip = Chip::new();
    chip.on_write(UNIT0.ctrl(), |chip, written| {
        if written.start() {
            chip.set(UNIT0.ctrl(), |r| r.with_level(3));
        }
    });
    chip.on_read(UNIT0.ctrl(), |chip| {
        chip.set(UNIT0.ctrl(), |r| match r.level() {
            0 => r.with_state(State::Off),
            level => r.with_level(level - 1),
        });
    });
    UNIT1.ctrl().write(|r| r.with_start(true));
    assert_eq!(chip.get(UNIT0.ctrl()).level(), 0);
    UNIT0.ctrl().write(|r| r.with_start(true));
    chip.take_trace();
    wait_until_off();
    assert_eq!(chip.trace().len(), 4);
}

#[test]
fn a_closure_sees_a_write_through_another_view() {
    let (chip, seen) = (Chip::new(), Rc::new(RefCell::new(Vec::new())));
    let log = seen.clone();
    chip.on_write(UNIT0.word(), move |_, written| log.borrow_mut().push(written.bits()));
    UNIT0.high().write_value(unit::High::from_bits(0xBEEF));
    UNIT0.key().write_value(unit::Key::from_bits(1));
    assert_eq!(*seen.borrow(), [0xBEEF_2211]);
}

#[test]
#[should_panic(expected = "the closure on UNIT0.CTRL caused the access that it is attached to")]
fn a_closure_cannot_recur() {
    let chip = Chip::new();
    chip.on_write(UNIT0.ctrl(), |_, written| UNIT0.ctrl().write_value(written));
    UNIT0.ctrl().write(|r| r);
}

#[test]
fn a_trace_compares_and_prints_by_name() {
    let chip = Chip::new();
    UNIT0.ctrl().modify(|r| r.with_en(true).with_mode(unit::Mode::Turbo));
    chip.write_at(0x5000_0015, 7u8);
    let (trace, written) = (chip.take_trace(), Ctrl::from_bits(0x8000_0105));
    let (read, write) =
        (Access::read(UNIT0.ctrl(), Ctrl::RESET), Access::write(UNIT0.ctrl(), written));
    let byte = Access::write_at(0x5000_0015, 7u8);
    assert_eq!(trace, [read, write, byte]);
    assert_eq!(trace.writes(), vec![write, byte]);
    assert_eq!(trace.written(UNIT0.ctrl()), [written]);
    assert_ne!(trace, [write, read, byte]);
    assert_ne!(write, Access::write(UNIT1.ctrl(), written));
    assert_ne!(write, Access::read(UNIT0.ctrl(), written));
    assert_ne!(Access::write_at(0x5000_0014, 7u8), Access::write_at(0x5000_0014, 7u32));
    assert_eq!(
        trace.to_string(),
        "read UNIT0.CTRL = 0x80000100 { STATE: Running }\n\
         write UNIT0.CTRL = 0x80000105 { EN: 1, MODE: Turbo, STATE: Running }\n\
         write UNIT0.WORD (8 bits at 0x50000015) = 0x07\n"
    );
    assert!(format!("{read:#}").contains("{ EN: 0, MODE: Slow, START: 0, CMD: Idle, STATE: Run"));
    assert_eq!(chip.trace(), []);
}

#[test]
#[should_panic(expected = "poll UNIT0.CTRL for ever: it has read it 1000001 times")]
fn polling_for_ever_names_the_register() {
    let _chip = Chip::new();
    wait_until_off();
}

#[test]
#[should_panic(expected = "poll UNIT0.CTRL for ever: it has read it 101 times")]
fn so_does_a_loop_that_feeds_a_watchdog() {
    let chip = Chip::new();
    chip.set_poll_limit(50);
    while !UNIT0.ctrl().read().en() {
        UNIT1.tx().write(|r| r);
    }
}

#[test]
fn a_busy_driver_is_not_taken_for_a_stuck_one() {
    let chip = Chip::new();
    chip.set_poll_limit(50);
    for _ in 0..80 {
        UNIT0.ctrl().modify(|r| r);
    }
    chip.queue(UNIT0.ctrl(), [Ctrl::RESET; 1000]);
    chip.queue(UNIT0.ctrl(), [Ctrl::RESET.with_state(State::Off)]);
    wait_until_off();
    assert_eq!(chip.trace().len(), 1161);
}
