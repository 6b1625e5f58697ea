//! A file of built-in data, in which each fact stands once, on a line of its own.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// The lists of a section, in the order in which a file has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Instances,
    Values,
    Registers,
    Interrupts,
    Inputs,
    Packages,
    Pins,
}

impl List {
    fn key(self) -> &'static str {
        match self {
            Self::Instances => "instances",
            Self::Values => "values",
            Self::Registers => "registers",
            Self::Interrupts => "interrupts",
            Self::Inputs => "inputs",
            Self::Packages => "packages",
            Self::Pins => "pins",
        }
    }
}

/// Where a row stands: its list, an offset or a number, and a rank among the rows that have both.
pub type Place = (List, u64, usize);

pub struct File {
    credit: &'static str,
    /// By its JSON, each row's place and the chips that have it.
    rows: BTreeMap<String, (Place, Vec<String>)>,
}

impl File {
    pub fn new(credit: &'static str) -> Self {
        Self { credit, rows: BTreeMap::new() }
    }

    /// The first chip that has a row decides its place.
    pub fn add(&mut self, chip: &str, place: Place, row: &Value) {
        self.rows.entry(row.to_string()).or_insert((place, Vec::new())).1.push(chip.to_owned());
    }

    /// Neighbouring rows that hold for the same chips form a section.
    pub fn into_json(self) -> String {
        let mut rows = Vec::from_iter(self.rows);
        rows.sort_by(|a, b| a.1.cmp(&b.1));
        let sections = rows.chunk_by(|(_, (_, a)), (_, (_, b))| a == b).map(|section| {
            let lists = section.chunk_by(|(_, (a, _)), (_, (b, _))| a.0 == b.0).map(|rows| {
                let (_, ((list, ..), _)) = rows[0];
                let lines = Vec::from_iter(rows.iter().map(|(line, _)| &**line));
                format!("\"{}\":[\n{}\n]", list.key(), lines.join(",\n"))
            });
            let (_, (_, chips)) = &section[0];
            format!("{{\"chips\":{},{}}}", json!(chips), Vec::from_iter(lists).join(","))
        });
        let about = json!(format!("Written by `cargo xtask chips`, from {}.", self.credit));
        format!("{{\"about\":{about},\"sections\":[\n{}]}}\n", Vec::from_iter(sections).join(","))
    }
}
