//! Finds which of the file's registers are which of the chip's.

use super::index::{Index, is_overlay};
use super::likeness::{agrees, has_mask, has_size_of, shared_masks};
use crate::model::{Field, Located};

pub struct Pairs<'a> {
    pub own: &'a Index<'a>,
    pub given: &'a Index<'a>,
    /// For each of the chip's registers, those of the file that are the same one. The first gives
    /// the facts, and the others have nothing more than their names.
    pub counterparts: Vec<Vec<usize>>,
    /// For each of the file's registers, one of the chip's whose counterpart it is.
    pub owners: Vec<Option<usize>>,
}

impl<'a> Pairs<'a> {
    pub fn of(own: &'a Index<'a>, given: &'a Index<'a>) -> Self {
        let (counterparts, owners) = (vec![Vec::new(); own.len()], vec![None; given.len()]);
        let mut pairs = Self { own, given, counterparts, owners };
        for at in 0..own.len() {
            pairs.best_for(at).into_iter().for_each(|best| pairs.join(at, best));
        }
        for (view, it) in given.iter().enumerate() {
            if pairs.owners[view].is_none()
                && let Some(&at) = own.at(it.address).iter().find(|&&at| pairs.repeats(it, at))
            {
                pairs.join(at, view);
            }
        }
        pairs
    }

    fn join(&mut self, own: usize, given: usize) {
        self.counterparts[own].push(given);
        self.owners[given] = Some(own);
    }

    pub fn counterpart(&self, at: usize) -> Option<&'a Located<'a>> {
        self.counterparts[at].first().map(|&it| &self.given[it])
    }

    /// Whether the headers have this register, and no other at its address. Only then is whatever
    /// the file has there surely about it.
    pub fn is_alone(&self, at: usize) -> bool {
        !is_overlay(&self.own[at]) && self.own.at(self.own[at].address).len() == 1
    }

    fn best_for(&self, at: usize) -> Option<usize> {
        let located @ &Located { register: own, .. } = &self.own[at];
        let fits = |it: &Located| match (self.is_alone(at), has_size_of(it.register, own)) {
            (true, true) => true,
            // One that spans several of the other side's is another view of their bytes.
            (true, false) => !self.own.divides(it) && !self.given.divides(located),
            (false, same_size) => {
                agrees(it.register, own)
                    || (same_size && it.register.fields.is_empty() && !is_overlay(located))
            }
        };
        let likeness = |&Located { register: it, peripheral, .. }: &Located| {
            let is_alternate = it.alternate_of.is_some() || peripheral.alternate_of.is_some();
            let has_name = own.info.is_called(&it.info.name);
            (has_size_of(it, own), has_name, shared_masks(it, own), !is_alternate)
        };
        let candidates = self.given.at(located.address).iter().rev().copied();
        candidates.filter(|&it| fits(&self.given[it])).max_by_key(|&it| likeness(&self.given[it]))
    }

    /// Whether a second view has no size or mask that the register would lack without it.
    fn repeats(&self, view: &Located, at: usize) -> bool {
        let Some(first) = self.counterpart(at) else { return false };
        let own = &self.own[at];
        let is_there =
            |it: &Field| has_mask(own.register, it.mask()) || has_mask(first.register, it.mask());
        !is_overlay(own)
            && has_size_of(view.register, first.register)
            && view.register.fields.iter().all(is_there)
    }
}
