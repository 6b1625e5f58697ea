//! Makes the fixed device keep what the model promises, or says why it cannot.
//!
//! This runs after the fixes, so that a fix can mend whatever would be cut or refused here.

mod enums;
mod fields;
mod interrupts;
#[cfg(any(test, fuzzing))]
mod promises;
mod registers;

#[cfg(any(test, fuzzing))]
pub use promises::assert_promises;

use crate::base::diagnostic::{Error, Finding, Result, Rule};
use crate::model::{Device, Info};

/// Settles the device. What has no safe reading is left out too, and the first such mistake is the
/// error; `findings` gets them all.
pub fn settle(device: &mut Device, findings: &mut Vec<Finding>) -> Result<()> {
    let mut log = Log { findings, path: String::new(), refusal: None };
    registers::settle(device, &mut log);
    interrupts::settle(&mut device.interrupts, &mut log);
    log.refusal.map_or(Ok(()), Err)
}

/// Records findings about the children of one item.
struct Log<'a> {
    findings: &'a mut Vec<Finding>,
    /// That item's dotted name and a dot; empty for the device.
    path: String,
    refusal: Option<Error>,
}

impl Log<'_> {
    fn warn(&mut self, rule: Rule, about: &Info, message: String) {
        let subject = format!("{}{}", self.path, about.name);
        self.findings.push(rule.finding(subject, message).at(&about.origin));
    }

    fn refuse(&mut self, rule: Rule, about: &Info, message: String, remedy: &str) {
        self.refusal.get_or_insert_with(|| {
            let error = Error::new(format!("{}{}: {message}", self.path, about.name));
            error.at(&about.origin).help(format!("{remedy}, in the SVD or with a fix file"))
        });
        self.warn(rule, about, message);
    }

    fn inside(&mut self, item: &Info, work: impl FnOnce(&mut Self)) {
        let outer = self.path.len();
        self.path.extend([&item.name, "."]);
        work(self);
        self.path.truncate(outer);
    }
}
