//! The sites in the peripherals' constants, modules and wiring.

use std::collections::BTreeMap;

use super::{ANY_BIT, Crate, any_bit, exchanges, module_of, replace};
use crate::faults::fault::{Change, Kind, Name};
use crate::faults::tokens::{Item, items, number, tokens};

impl Crate {
    /// `pub const CAN0: can::Can = can::Can(0x4002_4000);`
    pub(super) fn constants(&mut self, text: &str) {
        for item in items(&tokens(text)) {
            let ((keyword, constant), at) = (item.head(), item.find(&["("]).unwrap_or(0));
            if keyword == "const" && number(item.word(at + 1)).is_some() {
                let (module, name) = (item.word(at - 4), Name::Constant(constant.to_owned()));
                self.handles
                    .insert(constant.to_owned(), format!("{module}::{}", item.word(at - 1)));
                let change = Change::Number(item.0[at + 1].span(), ANY_BIT);
                self.add(Kind::Address, change, name, &[format!("{module}/handles/")]);
            }
        }
    }

    pub(super) fn module(&mut self, text: &str) {
        let module = self.file["src/".len()..].trim_end_matches(".rs").to_owned();
        let tokens = tokens(text);
        let all = items(&tokens);
        let with = |keyword| all.iter().filter(move |it| it.head().0 == keyword);
        let named = |keyword| BTreeMap::from_iter(with(keyword).map(|it| (it.head().1, *it)));
        let [handles, enums, values] = ["handle", "enum", "value"].map(named);
        for item in &all {
            let (keyword, owner) = item.head();
            let path = format!("{module}::{owner}");
            let active =
                values.get(owner).and_then(|it| number(it.word(it.find(&["active"])? + 2)));
            match keyword {
                _ if enums.contains_key(owner) => self.enum_part(item, &path, &all),
                "value" | "flags" | "write_from" => self.effects(item, &path, active.unwrap_or(0)),
                // The other traits have only reset values.
                "impl" if item.find(&["HasReset"]).is_none() => {
                    for member in items(item.body()) {
                        match handles.contains_key(owner) {
                            true => self.accessor(&member, &path, &handles),
                            false => self.member(&member, &path, active.unwrap_or(0)),
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn accessor(&mut self, member: &Item, handle: &str, handles: &BTreeMap<&str, Item>) {
        let (module, name) = (module_of(handle), member.head().1);
        let method = format!("{handle}::{name}");
        let cluster = member.body().iter().find(|it| handles.contains_key(it.text));
        self.handles.extend(cluster.map(|it| (method.clone(), format!("{module}::{}", it.text))));
        let own = if cluster.is_some() { String::new() } else { format!("{method}/") };
        for (at, _) in member.numbers() {
            // In `0x80 + 0x10 * n`, the first number is the array's address.
            let is_address = match takes_index(member) {
                true => member.word(at + 1) == "+",
                false => !name.ends_with("_len"),
            };
            let kind = if is_address { Kind::Address } else { Kind::Index };
            let (change, name) = (any_bit(&member.0[at]), Name::Method(method.clone()));
            self.add(kind, change, name, &[format!("{module}/handles/{own}")]);
        }
    }

    /// A member of a register's value, or of a DMA descriptor. `active` are the bits that act.
    fn member(&mut self, member: &Item, owner: &str, active: u64) {
        let (keyword, name) = member.head();
        for (at, _) in member.numbers().filter(|_| name != "RESET") {
            let (statement, token) = (member.statement(at), &member.0[at]);
            let has = |words: &[&str]| statement.find(words).is_some();
            let (mut change, mut code) = (any_bit(token), format!("{owner}::{name}"));
            let kind = if has(&["self", ".1", "&", "="]) {
                (change, code) = (Change::Number(token.span(), active), format!("{owner}: "));
                Kind::Effect
            } else if keyword == "const" && member.find(&["Flags"]).is_some() {
                Kind::Effect
            } else if takes_index(member) && (has(&["assert"]) || has(&["let", "shift"])) {
                Kind::Index
            } else if has(&["match", "value"]) || name == "_reachable" {
                Kind::Address
            } else if statement.0.iter().any(|it| it.text.starts_with("within_")) {
                // The range that the vendor allows is none of the kinds.
                continue;
            } else {
                Kind::Mask
            };
            self.add(kind, change, Name::Code(code), &[values_of(owner)]);
        }
    }

    /// The arguments of `value!`, `flags!` and `write_from!`.
    fn effects(&mut self, item: &Item, owner: &str, active: u64) {
        let numbers = item.numbers().filter(|_| active != 0).map(|(at, _)| {
            // The other bits of these two say nothing of a flag.
            let is_partial = item.word(0) == "write_from" || item.word(at - 2) == "starters";
            Change::Number(item.0[at].span(), if is_partial { active } else { ANY_BIT })
        });
        let read = item.find(&["reads_first", "=", "true"]);
        let read = read.map(|at| Change::Edits(vec![replace(&item.0[at + 2], "false")]));
        for change in Vec::from_iter(numbers.chain(read)) {
            self.add(Kind::Effect, change, Name::Code(format!("{owner}: ")), &[values_of(owner)]);
        }
    }

    /// An enum, its `impl`, or its `enum_bits!`. Any value of its module may have it in a field.
    fn enum_part(&mut self, item: &Item, path: &str, all: &[Item]) {
        let changes = match item.head().0 {
            "enum" => exchanges(item, all),
            _ => item.numbers().map(|(at, _)| any_bit(&item.0[at])).collect(),
        };
        for change in changes {
            let reach = format!("{}/values/", module_of(path));
            self.add(Kind::Value, change, Name::Code(format!("{path}::")), &[reach]);
        }
    }

    /// `impl crate::can::Can { … }`, whose methods go by the instance's address.
    pub(super) fn wiring(&mut self, text: &str) {
        let tokens = tokens(text);
        for item in items(&tokens) {
            let module = item.word(4);
            for member in items(item.body()) {
                let method = format!("{module}::{}::{}", item.head().1, member.head().1);
                let reach = [format!("{module}/handles/{method}/")];
                for (at, token) in member.0.iter().enumerate() {
                    let is_interrupt = at > 3 && member.word(at - 3) == "Interrupt";
                    let (kind, change) = match self.neighbour(token.text).filter(|_| is_interrupt) {
                        Some((_, other)) => {
                            (Kind::Irq, Change::Edits(vec![replace(token, &other)]))
                        }
                        None if token.text.starts_with("0x") => (Kind::Address, any_bit(token)),
                        // A gate's bit.
                        None if number(token.text).is_some() => (Kind::Mask, any_bit(token)),
                        None => continue,
                    };
                    self.add(kind, change, Name::Method(method.clone()), &reach);
                }
            }
        }
    }
}

fn takes_index(member: &Item) -> bool {
    member.find(&["n", ":", "usize"]).is_some()
}

fn values_of(owner: &str) -> String {
    format!("{}/values/{owner}/", module_of(owner))
}
