//! Every rule: lint's own, and those under which the other stages report.

use crate::base::diagnostic::{Finding, Level};
use crate::base::text;
use crate::input::svd::{read, resolve};
use crate::passes::core;
use crate::passes::settle;

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub id: &'static str,
    pub level: Level,
    pub explanation: &'static str,
}

impl Rule {
    const fn new(id: &'static str, level: Level, explanation: &'static str) -> Self {
        Self { id, level, explanation }
    }

    pub fn finding(&self, subject: impl Into<String>, message: impl Into<String>) -> Finding {
        Finding::new(self.level, self.id, subject, message)
    }
}

pub const OVERLAPPING_PERIPHERALS: Rule = Rule::new(
    "overlapping-peripherals",
    Level::Warning,
    "Registers of two peripherals share an address, and neither peripheral has an \
     <alternatePeripheral>. Both are generated, but a base address may be wrong.",
);
pub const OVERLAPPING_REGISTERS: Rule = Rule::new(
    "overlapping-registers",
    Level::Warning,
    "Two registers of a peripheral share bytes, although neither is declared an alternate and they \
     are not a read-only and a write-only one. Both are generated, but an offset or a size may be \
     wrong.",
);
pub const OVERLAPPING_FIELDS: Rule = Rule::new(
    "overlapping-fields",
    Level::Warning,
    "Two fields of a register share bits, and they are not a read-only and a write-only one. Both \
     are generated, so setting one changes the other; an offset or a width may be wrong.",
);
pub const DUPLICATE_NAME: Rule = Rule::new(
    "duplicate-name",
    Level::Warning,
    "Two peripherals, or two registers, clusters or fields with one parent, have the same name. \
     Both are generated, under names that differ from the vendor's. A fix can rename one.",
);
pub const RESET_OUTSIDE_MASK: Rule = Rule::new(
    "reset-outside-mask",
    Level::Warning,
    "A reset value sets bits that <resetMask> says have no defined value after reset, so one of \
     the two is wrong.",
);
pub const UNMARKED_ONE_TO_CLEAR: Rule = Rule::new(
    "unmarked-one-to-clear",
    Level::Warning,
    "A description says that writing 1 clears the field, or that it acts in the clearing half of \
     a pair such as INTENSET and INTENCLR, but <modifiedWriteValues> does not. `modify` then \
     writes back each 1 that it read, and so clears it unasked. Mark the field \
     `one-to-clear` in a fix file. This rule reads English, so it cannot find every such field.",
);
pub const NO_INTERRUPTS: Rule = Rule::new(
    "no-interrupts",
    Level::Warning,
    "The file lists no interrupt at all, so the crate can name none and no handler can be \
     installed for one. A fix file can add them.",
);
pub const CORE_FEATURE: Rule = Rule::new(
    "core-feature",
    Level::Warning,
    "<cpu> claims an FPU, an MPU or VTOR for a core that cannot have one. Either the claim or the \
     core's name is wrong.",
);

const OWN: [Rule; 8] = [
    OVERLAPPING_PERIPHERALS,
    OVERLAPPING_REGISTERS,
    OVERLAPPING_FIELDS,
    DUPLICATE_NAME,
    RESET_OUTSIDE_MASK,
    UNMARKED_ONE_TO_CLEAR,
    NO_INTERRUPTS,
    CORE_FEATURE,
];

/// What `fix`, `boot` and `plan` notice: how the file goes together with the settings.
const OF_SETTINGS: &[(&str, &str)] = &[
    (
        "profile-mismatch",
        "A fix of the chip's built-in profile does not fit this release of the SVD and was left \
         out, so the item stays as the vendor wrote it. Check the item, and mend it in a fix file.",
    ),
    (
        "type-not-shared",
        "A fix gives several peripherals one type, but this one's registers conflict with the \
         others', so it has a type of its own.",
    ),
    (
        "no-memory-map",
        "The chip's flash and RAM are not known, so the `startup` feature cannot link a program. \
         [memory] in the config gives them.",
    ),
    (
        "no-flash-config",
        "The chip has an FSEC register, so it probably reads security settings from flash at \
         reset, but their address is not known and `startup` would link code over them. \
         `flash-config` under [startup] in the config gives the address.",
    ),
    (
        "memory-outside-chip",
        "A region under [memory] in the config reaches beyond the memory that the chip is known \
         to have.",
    ),
];

/// The other stages' rules are warnings, except these, which can keep a crate from being made.
const ERRORS: [&str; 4] =
    ["address-overflow", "zero-size-register", "zero-width-field", "field-outside-register"];
/// And these, which lose nothing that the file meant to say.
const NOTES: [&str; 4] = ["core-unknown", "no-memory-map", "reserved-field", "repeated-interrupt"];

/// In the order of their ids.
pub fn all() -> Vec<Rule> {
    let stages = [read::RULES, resolve::RULES, settle::RULES, core::RULES, OF_SETTINGS];
    let reported = stages.into_iter().flatten().map(|&(id, explanation)| {
        let level = match id {
            _ if ERRORS.contains(&id) => Level::Error,
            _ if NOTES.contains(&id) => Level::Note,
            _ => Level::Warning,
        };
        Rule::new(id, level, explanation)
    });
    let mut rules: Vec<Rule> = reported.chain(OWN).collect();
    rules.sort_by_key(|rule| rule.id);
    rules
}

/// The rule with this id, or else a message for the user.
pub fn find(id: &str) -> Result<Rule, String> {
    let rules = all();
    rules.iter().find(|rule| rule.id == id).copied().ok_or_else(|| {
        let advice = match text::nearest(id, rules.iter().map(|rule| rule.id)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`pacsmith lint --list-rules` shows them all".to_owned(),
        };
        format!("there is no lint rule `{}`; {advice}", text::one_line(id))
    })
}
