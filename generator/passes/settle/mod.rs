//! Makes the fixed device keep what the model promises, or says why it cannot.
//!
//! This runs after the fixes, so that a fix can mend whatever would be cut or refused here.

mod enums;
mod fields;
mod flaws;
mod interrupts;
#[cfg(any(test, fuzzing))]
mod promises;
mod registers;

#[cfg(any(test, fuzzing))]
pub use promises::assert_promises;

use crate::base::diagnostic::{Error, Finding, Result, Rule};
use crate::model::{Device, Info};

/// Settles the device. What has no safe reading is left out too, and all such mistakes are both the
/// error and `findings`.
pub fn settle(device: &mut Device, findings: &mut Vec<Finding>) -> Result<()> {
    let mut log = Log { findings, path: String::new(), refusals: Vec::new() };
    flaws::settle(device, &mut log);
    registers::settle(device, &mut log);
    interrupts::settle(&mut device.interrupts, &mut log);
    Error::all(log.refusals).map_or(Ok(()), Err)
}

/// Records findings about the children of one item.
struct Log<'a> {
    findings: &'a mut Vec<Finding>,
    /// That item's dotted name and a dot; empty for the device.
    path: String,
    refusals: Vec<Error>,
}

impl Log<'_> {
    fn warn(&mut self, rule: Rule, about: &Info, message: String) {
        let subject = format!("{}{}", self.path, about.name);
        self.findings.push(rule.finding(subject, message).at(&about.origin));
    }

    fn refuse(&mut self, rule: Rule, about: &Info, message: String, remedy: &str) {
        // The elements of an array repeat one mistake.
        let is_repeat = |last: &Finding| (last.rule, &last.origin) == (rule, &about.origin);
        if !self.findings.last().is_some_and(is_repeat) || self.refusals.is_empty() {
            let error = Error::new(format!("{}{}: {message}", self.path, about.name));
            let help = format!("{remedy}, in the SVD or with a fix file");
            self.refusals.push(error.at(&about.origin).help(help));
        }
        self.warn(rule, about, message);
    }

    fn inside(&mut self, item: &Info, work: impl FnOnce(&mut Self)) {
        let outer = self.path.len();
        self.path.extend([&item.name, "."]);
        work(self);
        self.path.truncate(outer);
    }
}
