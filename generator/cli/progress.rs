//! A line on a terminal that says what a slow run is doing.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use crate::base::timings::Timings;

/// A run that is over by then never shows the line.
const QUIET_TIME: Duration = Duration::from_millis(500);

struct Line {
    step: Option<String>,
    is_due: bool,
    is_shown: bool,
}

static LINE: Mutex<Line> = Mutex::new(Line { step: None, is_due: false, is_shown: false });

/// Timings that report each phase to the progress line.
pub fn timings() -> Timings {
    Timings { progress: Some(show), ..Timings::default() }
}

/// Says that `step` has begun.
pub fn show(step: &str) {
    static TIMER: Once = Once::new();
    if !std::io::stderr().is_terminal() {
        return;
    }
    TIMER.call_once(|| {
        // Without the thread there is only no line.
        let _ = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(QUIET_TIME);
            update(|line| line.is_due = true);
        });
    });
    update(|line| line.step = Some(step.to_owned()));
}

/// Takes the line away. Call it before printing anything.
pub fn end() {
    update(|line| line.step = None);
}

fn update(change: impl FnOnce(&mut Line)) {
    let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut line);
    let text =
        line.step.as_ref().filter(|_| line.is_due).map(|step| format!("pacsmith: {step}..."));
    if line.is_shown || text.is_some() {
        line.is_shown = text.is_some();
        // Spaces, and not an escape code, so that every terminal understands it.
        let _ = write!(std::io::stderr(), "\r{:60}\r{}", "", text.unwrap_or_default());
    }
}
