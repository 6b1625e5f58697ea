//! The sites in the interrupts, their vectors, and the modules `nvic` and `scb`.

use std::path::Path;

use pacsmith_test_support::read;

use super::{Crate, any_bit, beside, exchanges, replace, variants};
use crate::faults::fault::{Change, Kind, Name};
use crate::faults::tokens::{Item, items, number, tokens};

const BANKS: [&str; 5] = ["ISER", "ICER", "ISPR", "ICPR", "IABR"];

impl Crate {
    pub(super) fn interrupt_enum(&mut self, text: &str) {
        let tokens = tokens(text);
        let all = items(&tokens);
        let set = all.iter().find(|it| it.head() == ("enum", "Interrupt")).expect("it is there");
        self.interrupts = variants(set).map(|(name, at)| (name.to_owned(), at)).collect();
        for (at, change) in exchanges(set, &all).into_iter().enumerate() {
            self.add_interrupt(at, change);
        }
        for item in all.iter().filter(|it| it.head() == ("impl", "Interrupt")) {
            for (at, value) in item.numbers() {
                let own = self.interrupts.iter().position(|it| it.1 == value);
                own.into_iter().for_each(|own| self.add_interrupt(own, any_bit(&item.0[at])));
            }
        }
    }

    /// The fault may involve the interrupts before and after this one.
    fn add_interrupt(&mut self, at: usize, change: Change) {
        let around = Vec::from_iter((at.saturating_sub(1)..=at + 1).map(|at| format!("irq/{at}/")));
        self.add(Kind::Irq, change, Name::Irq(self.interrupts[at].1), &around);
    }

    /// An interrupt's place among the others, and the name of its neighbour.
    pub(super) fn neighbour(&self, name: &str) -> Option<(usize, String)> {
        let at = self.interrupts.iter().position(|it| it.0 == name)?;
        Some((at, self.interrupts.get(beside(at, self.interrupts.len()))?.0.clone()))
    }

    /// A slot gets its neighbour's handler, and a reserved one that of the slot before.
    pub(super) fn vectors(&mut self, text: &str) {
        let tokens = tokens(text);
        let table = items(&tokens).into_iter().find(|it| it.head().1 == "__INTERRUPTS");
        let mut last = 0;
        for token in table.expect("it is there").0 {
            let new = match self.neighbour(token.text) {
                Some((at, other)) => {
                    last = at;
                    other
                }
                None if token.text == "None" => {
                    format!("Some(handlers::{})", self.interrupts[last].0)
                }
                None => continue,
            };
            self.add_interrupt(last, Change::Edits(vec![replace(token, &new)]));
        }
    }

    /// The numbers of `nvic` and `scb`, and each choice of a bank of registers.
    pub(super) fn core(&mut self, folder: &Path) {
        let texts = ["src/nvic.rs", "src/scb.rs"].map(|file| (file, read(&folder.join(file))));
        let tokens = texts.each_ref().map(|(file, text)| (*file, tokens(text)));
        let all =
            tokens.iter().flat_map(|(file, own)| items(own).into_iter().map(|it| (*file, it)));
        // The list of levels only says which of them compile.
        let all = Vec::from_iter(all.filter(|(_, it)| it.word(1) != "!"));
        for (file, item) in &all {
            let users = users(item.head().1, &all);
            let reach = Vec::from_iter(users.iter().map(|it| format!("core/{it}/")));
            self.file = (*file).to_owned();
            // Two variants with one number would not compile.
            if item.head().0 == "enum" {
                for change in exchanges(item, &[]) {
                    self.add(Kind::Nvic, change, Name::Core(users.clone()), &reach);
                }
                continue;
            }
            for token in item.0 {
                let change = match BANKS.iter().position(|bank| *bank == token.text) {
                    Some(at) if item.head().0 == "fn" => {
                        Change::Edits(vec![replace(token, BANKS[beside(at, 4)])])
                    }
                    _ if number(token.text).is_some() => any_bit(token),
                    _ => continue,
                };
                self.add(Kind::Nvic, change, Name::Core(users.clone()), &reach);
            }
        }
        self.files.extend(texts.iter().map(|(file, text)| ((*file).to_owned(), text.clone())));
    }
}

/// An item, and all that name it or one of those in their turn.
fn users(name: &str, all: &[(&str, Item)]) -> Vec<String> {
    let (mut users, mut done) = (vec![name], 0);
    while let Some(&used) = users.get(done) {
        for user in all.iter().filter(|(_, it)| it.find(&[used]).is_some()).map(|it| it.1.head().1)
        {
            if !user.is_empty() && !users.contains(&user) {
                users.push(user);
            }
        }
        done += 1;
    }
    users.into_iter().map(String::from).collect()
}
