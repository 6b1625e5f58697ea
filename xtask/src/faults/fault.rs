//! A place in a crate at which a generator could go wrong, and the fault that is planted there.

use std::ops::Range;

use super::tokens::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Address,
    Mask,
    Effect,
    Value,
    Index,
    Irq,
    Nvic,
    StartUp,
}

impl Kind {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Address, "an address"),
        (Self::Mask, "a mask"),
        (Self::Effect, "a flag's effect"),
        (Self::Value, "an enum's value"),
        (Self::Index, "an index"),
        (Self::Irq, "an IRQ"),
        (Self::Nvic, "an NVIC accessor"),
        (Self::StartUp, "a start-up table"),
    ];
}

/// What a finding must name to be about a site.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    /// A peripheral's constant.
    Constant(String),
    /// A method of a handle: `can::Mb::id`.
    Method(String),
    /// How the code that was run begins: a member of a value, a store to a type, or an enum.
    Code(String),
    /// The true number of an interrupt.
    Irq(u64),
    /// The items of `nvic` and `scb` that run the site's code.
    Core(Vec<String>),
    /// A section, a region or a table, as the self-test spells it.
    Entry(String),
}

pub type Edit = (Range<usize>, String);

#[derive(Clone)]
pub enum Change {
    /// A hexadecimal number has one of these bits flipped, and a decimal one is off by one.
    Number(Range<usize>, u64),
    /// An expression of the linker's is off by this much.
    Offset(Range<usize>, u64),
    Edits(Vec<Edit>),
}

#[derive(Clone)]
pub struct Site {
    pub kind: Kind,
    /// From the crate's root.
    pub file: String,
    pub change: Change,
    pub name: Name,
    /// The parts of the crate in which a fault here can show, as paths that end in `/`.
    pub reach: Vec<String>,
}

impl Site {
    /// Whether a fault at one of the two could cause a finding that names the other.
    pub fn meets(&self, other: &Self) -> bool {
        let nested = |a: &String| other.reach.iter().any(|b| a.starts_with(b) || b.starts_with(a));
        self.reach.iter().any(nested)
    }
}

pub struct Fault {
    pub site: Site,
    pub edits: Vec<Edit>,
    /// Its file and line, with the old and the new text.
    pub description: String,
}

impl Fault {
    /// `text` is that of the site's file.
    pub fn draw(site: Site, text: &str, random: &mut fastrand::Rng) -> Self {
        let edits = match site.change.clone() {
            Change::Number(span, bits) => {
                let new = another_number(&text[span.clone()], bits, random);
                vec![(span, new)]
            }
            Change::Offset(span, step) => {
                let sign = if random.bool() { '+' } else { '-' };
                let new = format!("{} {sign} {step}", &text[span.clone()]);
                vec![(span, new)]
            }
            Change::Edits(edits) => edits,
        };
        let (span, new) = &edits[0];
        let line = text[..span.start].matches('\n').count() + 1;
        let description = format!("{}:{line}: {} became {new}", site.file, &text[span.clone()]);
        Self { site, edits, description }
    }
}

/// It has no more digits than the old one, and a shift stays below the width of any integer, so
/// that the crate still compiles.
fn another_number(old: &str, bits: u64, random: &mut fastrand::Rng) -> String {
    let value = number(old).expect("the site is a number");
    let Some(digits) = old.strip_prefix("0x") else {
        let goes_up = value == 0 || (value % 8 != 7 && random.bool());
        return (if goes_up { value + 1 } else { value - 1 }).to_string();
    };
    let width = 4 * digits.replace('_', "").len();
    let choices = Vec::from_iter((0..width).filter(|bit| bits >> bit & 1 == 1));
    format!("{:#x}", value ^ 1 << random.choice(choices).unwrap_or(0))
}

/// The text with these edits, none of which overlap.
pub fn edited<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let (mut text, mut edits) = (text.to_owned(), Vec::from_iter(edits));
    edits.sort_by_key(|(span, _)| span.start);
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.clone(), new));
    text
}

/// Shares the faults out among builds, so that no two in a build meet.
pub fn builds(faults: Vec<Fault>) -> Vec<Vec<Fault>> {
    let mut builds: Vec<Vec<Fault>> = Vec::new();
    for fault in faults {
        match builds.iter_mut().find(|build| build.iter().all(|it| !it.site.meets(&fault.site))) {
            Some(build) => build.push(fault),
            None => builds.push(vec![fault]),
        }
    }
    builds
}
