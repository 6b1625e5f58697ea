//! Finds the fixes that lie behind a change.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use crate::base::Files;
use crate::base::names::run_together;
use crate::base::text::one_line;
use crate::model::{Device, Info, Item};
use crate::view::prose::FIX_LABEL;

/// The reasons of one side's fixes.
pub struct Reasons {
    /// By the dotted name of every item, also as the vendor spelt it. A crate on disk has none here.
    by_item: BTreeMap<String, BTreeSet<String>>,
    /// All of them, run together.
    any: BTreeSet<String>,
}

impl Reasons {
    pub fn of(devices: &[&Device]) -> Self {
        let mut all = BTreeMap::new();
        for interrupt in devices.iter().flat_map(|it| &it.interrupts) {
            add(&mut all, "", &interrupt.info);
        }
        for peripheral in devices.iter().flat_map(|it| &it.peripherals) {
            let path = add(&mut all, "", &peripheral.info);
            add_items(&mut all, &path, &peripheral.items);
        }
        let any = all.values().flatten().map(|it| run_together(it)).collect();
        Self { by_item: all, any }
    }

    pub fn in_docs(files: &Files) -> Self {
        let lines = files.values().flat_map(|text| text.lines());
        let any = lines.filter_map(|it| Some(run_together(it.split_once(FIX_LABEL)?.1))).collect();
        Self { by_item: BTreeMap::new(), any }
    }

    /// Those of the subject and of what it holds, each with its item. What a fix has removed has
    /// left its reason with its parent.
    fn near(&self, subject: &str) -> Vec<(&String, &String)> {
        let all = &self.by_item;
        let own =
            all.get_key_value(subject).or_else(|| all.get_key_value(subject.rsplit_once('.')?.0));
        // The fixes to a peripheral's registers do not explain a change to all of it.
        let inner = all
            .range(format!("{subject}.")..format!("{subject}/"))
            .filter(|_| subject.contains('.'));
        own.into_iter()
            .chain(inner)
            .flat_map(|(item, all)| all.iter().map(move |it| (item, it)))
            .collect()
    }

    /// A fix that both sides have explains nothing about an item that only one has.
    fn has(&self, item: &str, reason: &str) -> bool {
        self.by_item
            .get(item)
            .map_or_else(|| self.any.contains(&run_together(reason)), |own| own.contains(reason))
    }
}

/// Gives the path that the names of the item's children begin with.
fn add(all: &mut BTreeMap<String, BTreeSet<String>>, parent: &str, info: &Info) -> String {
    for name in [&info.name].into_iter().chain(&info.vendor_name) {
        all.entry(format!("{parent}{name}"))
            .or_default()
            .extend(info.notes.iter().map(|it| one_line(it)));
    }
    format!("{parent}{}.", info.name)
}

fn add_items(all: &mut BTreeMap<String, BTreeSet<String>>, parent: &str, items: &[Item]) {
    for item in items {
        let path = add(all, parent, item.info());
        match item {
            Item::Cluster(cluster) => add_items(all, &path, &cluster.items),
            Item::Register(register) => {
                for field in register.fields.iter() {
                    let own = add(all, &path, &field.info);
                    field.values().for_each(|value| drop(add(all, &own, &value.info)));
                }
            }
        }
    }
}

/// Adds to each change the reasons that only one side has at its places.
pub fn explain(changes: &mut [Change], old: &Reasons, new: &Reasons) {
    for change in changes.iter_mut().filter(|it| !it.kind.starts_with("type-")) {
        let mut reasons = BTreeSet::new();
        for item in &change.items {
            for (side, other, verb) in [(new, old, ""), (old, new, "no longer applied: ")] {
                let own =
                    side.near(&item.subject).into_iter().filter(|(at, it)| !other.has(at, it));
                reasons.extend(own.map(|(_, reason)| format!("{verb}{reason}")));
            }
        }
        change.reasons = Vec::from_iter(reasons);
    }
}
