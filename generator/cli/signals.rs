//! Keeps a signal from ending the process while files are half written.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

use crate::base::diagnostic::{Error, Result};

#[cfg(unix)]
const ENDING: [i32; 9] =
    [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
#[cfg(not(unix))]
const ENDING: [i32; 2] = [SIGINT, SIGTERM];

/// Runs `work` to its end. A signal that came meanwhile then has its usual effect.
pub fn held_back<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (received, is_over) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for signal in ENDING {
        flag::register_usize(signal, received.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, is_over.clone()))
            .map_err(|error| Error::new(format!("cannot hold back signals: {error}")))?;
    }
    let outcome = work();
    is_over.store(true, Ordering::SeqCst);
    // A failure says more than the signal, which may only be that of a file that is too large.
    if let (Ok(_), signal @ 1..) = (&outcome, received.load(Ordering::SeqCst)) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    outcome
}
