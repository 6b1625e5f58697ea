//! Refuses the mistakes in single items that no fix has mended or removed.

use std::sync::Arc;

use foldhash::HashSet;

use super::Log;
use crate::base::diagnostic::Error;
use crate::base::rules::INVALID_ITEM;
use crate::model::{Aspect, Device, Info, Item};

/// The items go, so that what follows from their mistakes is not reported as well.
pub fn settle(device: &mut Device, log: &mut Log) {
    let mut sweep = Sweep { log, reported: HashSet::default(), held: Vec::new() };
    device.peripherals.retain_mut(|it| sweep.container(&it.info, &mut it.items));
    device.interrupts.retain(|interrupt| sweep.is_sound(&interrupt.info));
}

struct Sweep<'s, 'l> {
    log: &'s mut Log<'l>,
    reported: HashSet<*const Error>,
    /// Those errors, held so that their addresses are not reused.
    held: Vec<Arc<Error>>,
}

impl Sweep<'_, '_> {
    fn container(&mut self, info: &Info, items: &mut Vec<Item>) -> bool {
        let is_sound = self.is_sound(info);
        items.retain_mut(|item| match item {
            Item::Cluster(cluster) => self.container(&cluster.info, &mut cluster.items),
            Item::Register(register) => {
                let is_sound = self.is_sound(&register.info);
                if register.fields.iter().any(|field| !field.info.flaws.is_empty()) {
                    Arc::make_mut(&mut register.fields).retain(|field| self.is_sound(&field.info));
                }
                is_sound
            }
        });
        is_sound
    }

    fn is_sound(&mut self, info: &Info) -> bool {
        for flaw in info.flaws.iter().filter(|flaw| self.reported.insert(Arc::as_ptr(&flaw.error)))
        {
            let remedy = match flaw.aspect {
                Aspect::Whole => "a fix file can remove the item",
                Aspect::Name => "a fix file can rename the item, or remove it",
                _ => "a fix file can set it, or remove the item",
            };
            self.log.findings.push(flaw.error.to_finding(INVALID_ITEM));
            self.log.refusals.push(Error::clone(&flaw.error).or_else(remedy));
            self.held.push(flaw.error.clone());
        }
        info.flaws.is_empty()
    }
}
