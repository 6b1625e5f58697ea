//! One fix at work on the device.

use super::fault::Outcome;
use super::index::Index;
use super::parse::Fix;
use super::pattern::Part;
use super::tree::{Node, NodeMut};
use crate::base::limits::Size;
use crate::chips::KnownPeripheral;
use crate::model::Device;

pub struct Edit<'a> {
    pub device: &'a mut Device,
    pub fix: &'a Fix,
    /// These two are left for the next fix to use.
    pub index: &'a mut Index,
    /// The device's size, which is counted when a fix first adds something.
    pub size: &'a mut Option<Size>,
    /// Where the chip has its registers. This is empty for a user's fix.
    pub known: &'a [KnownPeripheral],
    /// The names by which any fix of the profile knows a peripheral.
    pub peripherals: &'a [&'a Part],
}

impl Edit<'_> {
    pub fn node(&self, path: &[usize]) -> Node<'_> {
        Node::root(self.device, self.fix.kind).at(path)
    }

    pub fn node_mut(&mut self, path: &[usize]) -> NodeMut<'_> {
        NodeMut::root(self.device, self.fix.kind).at(path)
    }

    /// The children of the item at `path` that are called `name`.
    pub fn named(&mut self, path: &[usize], name: &str) -> Vec<usize> {
        let parent = Node::root(self.device, self.fix.kind).at(path);
        self.index.find(parent, path, name, |info| Some(&info.name))
    }

    /// Records the fix's reason for the generated docs.
    pub fn note(&mut self, path: &[usize]) {
        let reason = &self.fix.reason;
        let notes = match self.node_mut(path) {
            NodeMut::Cpu(cpu) => Some(&mut cpu.notes),
            other => other.info().map(|info| &mut info.notes),
        };
        if let Some(notes) = notes.filter(|notes| !notes.contains(reason)) {
            notes.push(reason.clone());
        }
    }

    /// Keeps the device within its limits, when `count` items of this size are about to be added.
    pub fn make_room(&mut self, each: Size, count: u64) -> Outcome {
        let counted = || Node::Peripherals(self.device).size().plus(each, count);
        // Fixes may have removed as much since the device was last counted.
        let fitting = self.size.map(|it| it.plus(each, count)).filter(|it| it.excess().is_none());
        let excess = self.size.insert(fitting.unwrap_or_else(counted)).excess();
        excess.map_or(Ok(()), |excess| Err(self.fix.fault(format!("with this fix, {excess}"))))
    }
}
