//! Where the time of a run went.

use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub struct Timings {
    /// Wall-clock time of each phase, in the order in which they ran.
    pub phases: Vec<(&'static str, Duration)>,
    /// Time spent emitting and formatting each peripheral type's file.
    pub peripherals: Vec<(String, Duration)>,
    /// Told the name of each phase as it begins.
    pub progress: Option<fn(&str)>,
}

impl Timings {
    /// Runs `work`, and adds its time to `phase`.
    pub fn measure<T>(&mut self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        self.begin(phase);
        let start = Instant::now();
        let result = work();
        self.add(phase, start.elapsed());
        result
    }

    pub fn begin(&self, phase: &str) {
        if let Some(progress) = self.progress {
            progress(phase);
        }
    }

    pub fn add(&mut self, phase: &'static str, time: Duration) {
        match self.phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += time,
            None => self.phases.push((phase, time)),
        }
    }
}
