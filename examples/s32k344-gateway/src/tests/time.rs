use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Wake, Waker};

use embassy_time_driver::Driver;
use pac::PIT_0;
use pac::mock::Chip;
use pac::pit::TimerCval;

use crate::time::PitDriver;

struct Task(AtomicBool);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

fn started() -> (Chip, PitDriver) {
    let (chip, driver) = (Chip::strict(), PitDriver::new());
    driver.start().unwrap();
    (chip, driver)
}

#[test]
fn time_goes_on_over_a_wrap_that_the_handler_has_not_seen() {
    let (chip, driver) = started();
    let counter = PIT_0.timer(0);
    chip.queue(counter.cval(), [9, 2, u32::MAX - 4].map(TimerCval::from_bits));
    assert_eq!(driver.now(), (1 << 32) - 10);
    // The counter runs out between the two reads.
    chip.set(counter.tflg(), |r| r.with_tif(true));
    assert_eq!(driver.now(), (1 << 32) + 4);
    driver.on_interrupt();
    assert_eq!((driver.now(), chip.get(counter.tflg()).tif()), ((1 << 32) + 4, false));
}

#[test]
fn an_alarm_beyond_the_timers_reach_takes_two_steps() {
    let (chip, driver) = started();
    let (counter, alarm) = (PIT_0.timer(0), PIT_0.timer(1));
    let set_count = |ticks: u32| chip.set(counter.cval(), |r| r.with_tvl(u32::MAX - ticks));
    let task = Arc::new(Task(AtomicBool::new(false)));
    let state =
        || (task.0.load(Relaxed), chip.get(alarm.tctrl()).ten(), chip.get(alarm.ldval()).tsv());

    set_count(0);
    driver.schedule_wake((1 << 32) + 500, &Waker::from(task.clone()));
    assert_eq!(state(), (false, true, u32::MAX));
    chip.set(counter.tflg(), |r| r.with_tif(true));
    set_count(100);
    driver.on_interrupt();
    assert_eq!(state(), (false, true, 400));
    set_count(500);
    driver.on_interrupt();
    assert_eq!(state(), (true, false, 400));
}
