//! Finds the fixes that lie behind a change.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use crate::base::Files;
use crate::base::names::run_together;
use crate::base::text::one_line;
use crate::model::{Device, Info, Item};
use crate::view::prose::FIX_LABEL;

/// The reasons of one side's fixes.
pub enum Reasons {
    /// By the dotted name of each item, also as the vendor spelt it.
    ByItem(BTreeMap<String, BTreeSet<String>>),
    /// A crate on disk has them only in its docs. These are run together.
    Anywhere(BTreeSet<String>),
}

impl Reasons {
    pub fn of(device: &Device) -> Self {
        let mut all = BTreeMap::new();
        for interrupt in &device.interrupts {
            add(&mut all, "", &interrupt.info);
        }
        for peripheral in &device.peripherals {
            let path = add(&mut all, "", &peripheral.info);
            add_items(&mut all, &path, &peripheral.items);
        }
        Self::ByItem(all)
    }

    pub fn in_docs(files: &Files) -> Self {
        let lines = files.values().flat_map(|text| text.lines());
        Self::Anywhere(
            lines.filter_map(|it| Some(run_together(it.split_once(FIX_LABEL)?.1))).collect(),
        )
    }

    /// Those of the subject, of what holds it, and of what it holds, each with its item.
    fn near<'a>(&'a self, subject: &str) -> Vec<(&'a String, &'a String)> {
        let Self::ByItem(all) = self else { return Vec::new() };
        let mut outer = vec![subject];
        outer.extend(subject.rsplit_once('.').map(|(parent, _)| parent));
        let outer = outer.into_iter().filter_map(|name| all.get_key_value(name));
        let inner = all.range(format!("{subject}.")..format!("{subject}/"));
        // The fixes to a peripheral's registers do not explain a change to all of it.
        let inner = inner.filter(|_| subject.contains('.'));
        outer.chain(inner).flat_map(|(item, all)| all.iter().map(move |it| (item, it))).collect()
    }

    fn has(&self, item: &str, reason: &str) -> bool {
        match self {
            Self::ByItem(all) => all.get(item).is_some_and(|own| own.contains(reason)),
            Self::Anywhere(all) => all.contains(&run_together(reason)),
        }
    }
}

/// Gives the path that the names of the item's children begin with.
fn add(all: &mut BTreeMap<String, BTreeSet<String>>, parent: &str, info: &Info) -> String {
    for name in [&info.name].into_iter().chain(&info.vendor_name).filter(|_| !info.notes.is_empty())
    {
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
    for change in changes {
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
