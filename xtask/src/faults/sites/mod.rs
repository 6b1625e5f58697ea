//! Every site of each kind of fault in a crate's source.
//!
//! This reads the source alone. It knows nothing of what `verify` or the self-test looks at.

mod peripherals;
mod processor;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pacsmith_test_support::read;

use super::fault::{Change, Edit, Kind, Name, Site};
use super::tokens::{Item, Token};

const ANY_BIT: u64 = u64::MAX;

#[derive(Default)]
pub struct Crate {
    /// The text of each file that has a site.
    pub files: BTreeMap<String, String>,
    pub sites: Vec<Site>,
    /// The handle that each constant is, and that each accessor of a cluster gives: `can::Mb`.
    pub handles: BTreeMap<String, String>,
    /// The names and the numbers, in their order.
    interrupts: Vec<(String, u64)>,
    /// The file that is being read.
    file: String,
}

impl Crate {
    pub fn read(folder: &Path) -> Self {
        let mut this = Self::default();
        let mut visit = |file: &str, find: fn(&mut Self, &str)| {
            let text = read(&folder.join(file));
            this.file = file.to_owned();
            find(&mut this, &text);
            this.files.insert(file.to_owned(), text);
            BTreeSet::from_iter(this.handles.values().map(|it| module_of(it).to_owned()))
        };
        for module in visit("src/lib.rs", Self::constants) {
            visit(&format!("src/{module}.rs"), Self::module);
        }
        visit("src/irq.rs", Self::interrupt_enum);
        visit("src/nvic/vectors.rs", Self::vectors);
        visit("src/_wiring.rs", Self::wiring);
        visit("startup.x", Self::startup_tables);
        this.core(folder);
        this
    }

    fn add(&mut self, kind: Kind, change: Change, name: Name, reach: &[String]) {
        let (file, reach) = (self.file.clone(), reach.to_vec());
        self.sites.push(Site { kind, file, change, name, reach });
    }

    /// Each `LONG(…)` of the tables. A wrong one can end the run, so each gets a link of its own.
    fn startup_tables(&mut self, text: &str) {
        let (mut table, mut start) = ("", 0);
        for line in text.split_inclusive('\n') {
            table = match line.trim() {
                "__INIT_TABLE = .;" => "copy table",
                "__ZERO_TABLE = .;" => "zero table",
                "__FILL_TABLE = .;" => "fill table",
                _ => table,
            };
            let between = |before| line.split_once(before).and_then(|it| it.1.split(')').next());
            let entry = between("ADDR(").or(between("__region_start_"));
            let entry = entry.or(line.contains("__sdata").then_some(".data"));
            for (at, word) in line.match_indices("LONG(").filter(|_| !table.is_empty()) {
                let (first, length) = (at + word.len(), line[at..].find(");").unwrap_or(0));
                let change =
                    Change::Offset(start + first..start + at + length, entry.map_or(1, |_| 4));
                let name = Name::Entry(entry.unwrap_or(table).to_owned());
                self.add(Kind::StartUp, change, name, &["start-up/".to_owned()]);
            }
            start += line.len();
        }
    }
}

/// The listed variants, with their numbers.
fn variants<'i>(set: &Item<'i>) -> impl Iterator<Item = (&'i str, u64)> + use<'i> {
    let set = *set;
    set.numbers().map(move |(at, number)| (set.word(at - 2), number)).filter(|it| it.0 != ")")
}

/// For each variant, the change by which it trades names with its neighbour, in the enum and in its
/// `impl`. Reading and writing then agree with each other, as they would after a generator's mistake.
fn exchanges(set: &Item, all: &[Item]) -> Vec<Change> {
    let names = Vec::from_iter(variants(set).map(|it| it.0));
    let blocks = all.iter().filter(|it| it.head() == ("impl", set.head().1));
    let uses = blocks.flat_map(|it| it.0.windows(4)).filter(|it| it[0].text == "Self");
    let mentions = Vec::from_iter(set.body().iter().chain(uses.map(|it| &it[3])));
    let exchange = |at: usize| {
        let Some(other) = names.get(beside(at, names.len())).filter(|_| names.len() > 1) else {
            return any_bit(&set.0[set.numbers().next().expect("it has a variant").0]);
        };
        let renamed =
            [[names[at], other], [other, names[at]]].into_iter().flat_map(|[old, new]| {
                mentions.iter().filter(move |it| it.text == old).map(move |it| replace(it, new))
            });
        Change::Edits(renamed.collect())
    };
    (0..names.len()).map(exchange).collect()
}

/// The next place among so many, or else the one before.
fn beside(at: usize, count: usize) -> usize {
    if at + 1 < count { at + 1 } else { at.saturating_sub(1) }
}

fn any_bit(number: &Token) -> Change {
    Change::Number(number.span(), ANY_BIT)
}

fn replace(token: &Token, new: &str) -> Edit {
    (token.span(), new.to_owned())
}

fn module_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}
