//! Embassy's time driver, on two timers of PIT_0. One runs freely, and the other is the alarm.

use core::cell::RefCell;
use core::task::Waker;

use critical_section::Mutex;
use embassy_time_driver::{Driver, TICK_HZ};
use embassy_time_queue_utils::Queue;
use pac::PIT_0;
use pac::pit::TimerTflg;

use crate::clock::AIPS_SLOW_HZ;
use crate::error::Error;

const COUNTER: usize = 0;
const ALARM: usize = 1;

const _: () = assert!(TICK_HZ == AIPS_SLOW_HZ as u64, "set the `tick-hz` feature in Cargo.toml");

pub struct PitDriver(Mutex<RefCell<State>>);

struct State {
    /// How often the counter has run out, which it does every 107 s.
    wraps: u32,
    queue: Queue,
}

impl PitDriver {
    pub const fn new() -> Self {
        Self(Mutex::new(RefCell::new(State { wraps: 0, queue: Queue::new() })))
    }

    /// Call this before anything asks for the time. The clocks must run.
    pub fn start(&self) -> Result<(), Error> {
        PIT_0.clock_gate().enable()?;
        // Time stands still while a debugger halts the core.
        PIT_0.mcr().modify(|r| r.with_mdis(false).with_frz(true));
        stop_timer(ALARM);
        start_timer(COUNTER, u32::MAX);
        Ok(())
    }

    pub fn on_interrupt(&self) {
        self.with_state(|state| {
            let flag = PIT_0.timer(COUNTER).tflg();
            if flag.read().tif() {
                flag.clear(TimerTflg::TIF);
                state.wraps += 1;
            }
            state.wake_and_set_alarm();
        });
    }

    fn with_state<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        critical_section::with(|token| work(&mut self.0.borrow_ref_mut(token)))
    }
}

impl Driver for PitDriver {
    fn now(&self) -> u64 {
        self.with_state(|state| state.now())
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        self.with_state(|state| {
            if state.queue.schedule_wake(at, waker) {
                state.wake_and_set_alarm();
            }
        });
    }
}

impl State {
    fn now(&self) -> u64 {
        let timer = PIT_0.timer(COUNTER);
        let elapsed = || u32::MAX - timer.cval().read().tvl();
        let mut parts = (self.wraps, elapsed());
        // The handler has not yet counted this wrap, and the first read may be from before it.
        if timer.tflg().read().tif() {
            parts = (self.wraps + 1, elapsed());
        }
        u64::from(parts.0) << u32::BITS | u64::from(parts.1)
    }

    /// The alarm counts from now, so it cannot miss its time. A far one is set again when it ends.
    fn wake_and_set_alarm(&mut self) {
        let now = self.now();
        match self.queue.next_expiration(now) {
            u64::MAX => stop_timer(ALARM),
            next => start_timer(ALARM, (next - now).try_into().unwrap_or(u32::MAX)),
        }
    }
}

fn stop_timer(index: usize) {
    PIT_0.timer(index).tctrl().write_zeroed(|r| r.with_ten(false));
    PIT_0.timer(index).tflg().clear(TimerTflg::TIF);
}

/// A timer takes a new start value at once only if it is stopped.
fn start_timer(index: usize, ticks: u32) {
    stop_timer(index);
    PIT_0.timer(index).ldval().write_zeroed(|r| r.with_tsv(ticks));
    PIT_0.timer(index).tctrl().write_zeroed(|r| r.with_tie(true).with_ten(true));
}
