//! Makes the fixed device keep what the model promises, or says why it cannot.
//!
//! This runs after the fixes, so that a fix can mend whatever would be cut or refused here.

mod enums;
mod fields;
mod interrupts;
#[cfg(any(test, fuzzing))]
mod promises;
mod registers;
mod rules;
#[cfg(test)]
mod tests;

#[cfg(any(test, fuzzing))]
pub use promises::assert_promises;
pub use rules::RULES;

use crate::base::diagnostic::{Error, Finding, Level, Result};
use crate::model::{Device, Info};

/// Settles the device, and fails on the first mistake that has no safe reading.
pub fn settle(device: &mut Device, findings: &mut Vec<Finding>) -> Result<()> {
    let earlier = findings.len();
    examine(device, findings);
    match findings[earlier..].iter().find(|finding| finding.level == Level::Error) {
        None => Ok(()),
        Some(Finding { rule, subject, message, origin, .. }) => {
            Err(Error::new(format!("{subject}: {message}")).at(*origin).help(rules::help(rule)))
        }
    }
}

/// Settles the device. What has no safe reading is left out, and recorded as an error.
pub fn examine(device: &mut Device, findings: &mut Vec<Finding>) {
    let mut log = Log { findings, path: String::new() };
    registers::settle(device, &mut log);
    interrupts::settle(&mut device.interrupts, &mut log);
}

/// Records findings about the children of one item.
struct Log<'a> {
    findings: &'a mut Vec<Finding>,
    /// That item's dotted name and a dot; empty for the device.
    path: String,
}

impl Log<'_> {
    fn record(&mut self, level: Level, rule: &'static str, about: &Info, message: String) {
        let subject = format!("{}{}", self.path, about.name);
        self.findings.push(Finding::new(level, rule, subject, message).at(about.origin));
    }

    fn warn(&mut self, rule: &'static str, about: &Info, message: String) {
        self.record(Level::Warning, rule, about, message);
    }

    fn refuse(&mut self, rule: &'static str, about: &Info, message: String) {
        self.record(Level::Error, rule, about, message);
    }

    fn inside<T>(&mut self, item: &Info, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path.len();
        self.path.extend([&item.name, "."]);
        let result = work(self);
        self.path.truncate(outer);
        result
    }
}
