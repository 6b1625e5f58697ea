//! What a call gives, as text. A call that panics, or that the crate refuses, has no answer.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

unsafe extern "Rust" {
    static mut PACSMITH_PROBE_REFUSED: bool;
}

thread_local! {
    static IS_ATTEMPTING: Cell<bool> = const { Cell::new(false) };
}

pub fn answer(call: &str, text: &dyn Display) {
    println!(r#"{{"answer":[{call:?},{:?}]}}"#, text.to_string());
}

/// Keeps the panics that `returns` catches from being printed.
pub fn silence_attempts() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |cause| {
        if !IS_ATTEMPTING.get() {
            usual(cause);
        }
    }));
}

/// Whether the work ends without a panic.
pub fn returns(work: &mut dyn FnMut()) -> bool {
    let outer = IS_ATTEMPTING.replace(true);
    let has_returned = panic::catch_unwind(AssertUnwindSafe(work)).is_ok();
    IS_ATTEMPTING.set(outer);
    has_returned
}

/// Whether firmware would have panicked since this was last asked.
pub fn has_refused() -> bool {
    // SAFETY: only this thread runs the crate's code, which holds no reference to the static.
    unsafe { (&raw mut PACSMITH_PROBE_REFUSED).replace(false) }
}

/// The call's result, unless firmware would have panicked in it.
pub fn unless_refused(call: &dyn Fn() -> u64) -> Option<u64> {
    let mut result = None;
    has_refused();
    returns(&mut || result = Some(call()));
    if has_refused() { None } else { result }
}
