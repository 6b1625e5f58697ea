//! Finds the bits on whose behaviour the file and the chip disagree, and withholds `modify` there.

use super::bits::{self, Part};
use super::index::is_overlay;
use crate::model::{Inference, Located, Register, WriteEffect};

const IN_DOUBT: &str = "The SVD and the built-in data disagree on what a write does to some bits \
    here, so there is no `modify`. Mark them in a fix, and set `forbid-modify = false`.";

/// Writing back what was read may do harm. It has the effect of bits that no field accounts for.
#[derive(Clone, Copy)]
pub struct Doubt(Option<WriteEffect>);

impl Doubt {
    pub fn gravest(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().max_by_key(|it| it.0.map(|effect| effect.harmless_bit() != Some(false)))
    }

    pub fn withhold_modify(self, register: &mut Register) {
        register.forbids_modify = true;
        register.unplaced_effect = self.0.or(register.unplaced_effect);
        register.info.notes.push(IN_DOUBT.into());
    }
}

/// What to report, if it has not been, and what it puts in doubt.
pub type Difference = (Option<String>, Option<Doubt>);

/// Compares a register as it has come out with the chip's, and with the parts of the file's.
pub fn differences(chip: &Located, merged: &Register, given: &[Part]) -> Vec<Difference> {
    let (old, new) = (bits::parts(chip.register), bits::parts(merged));
    let mut all = Vec::new();
    for part in given {
        let (name, effect) = (&part.info.name, part.behaviour.write_effect);
        let doubt = unspared(part, merged, &new).filter(|_| part.acts() || !is_overlay(chip));
        let kept = new.iter().find(|it| it.mask & part.mask != 0 && it.acts());
        let kept = kept.map(|it| it.behaviour.write_effect).filter(|it| *it != effect);
        let what = if part.acts() { effect.as_str() } else { part.behaviour.access.as_str() };
        if doubt.is_some() {
            let message =
                format!("{name} is {what}, and not so in the chip's data, so there is no `modify`");
            all.push((Some(message), doubt));
        } else if let Some(kept) = kept.filter(|_| part.acts() && !is_guess(part)) {
            let message =
                format!("{name} is {what}, and stays {} as in the chip's profile", kept.as_str());
            all.push((Some(message), None));
        }
    }
    let read_only = bits::mask_of(&old, |it| !it.behaviour.access.writable());
    for part in new.iter().filter(|it| it.acts() && !is_guess(it) && it.mask & read_only != 0) {
        let (name, effect) = (&part.info.name, part.behaviour.write_effect.as_str());
        let message = format!(
            "{name} is {effect}, and read-only in the chip's data, so there is no `modify`"
        );
        all.push((Some(message), Some(Doubt(None))));
    }
    for part in old.iter().filter(|it| it.acts() && it.is_field) {
        let is_moved = |it: &Part| it.info.name == part.info.name && it.mask != part.mask;
        if new.iter().any(is_moved) {
            all.push((None, Some(Doubt(Some(part.behaviour.write_effect)))));
        }
    }
    all.extend(new_among_flags(&old, &new, given));
    all
}

fn is_guess(part: &Part) -> bool {
    part.behaviour.inference == Inference::Made
}

/// The doubt, if the `modify` of a register with the parts `own` would set off a part of another view.
pub fn unspared(part: &Part, register: &Register, own: &[Part]) -> Option<Doubt> {
    let effect = part.behaviour.write_effect;
    if part.acts() {
        let is_spared = |it: &Part| match it.acts() {
            true => it.behaviour.write_effect.harmless_bit() == effect.harmless_bit(),
            false => is_guess(part) && !it.behaviour.takes_guess(),
        };
        let is_reached = register.access.writable() || !is_guess(part);
        return (is_reached && part.mask & !bits::mask_of(own, is_spared) != 0)
            .then_some(Doubt(Some(effect)));
    }
    let has_modify = register.access.readable()
        && register.access.writable()
        && !register.forbids_modify
        && !register.read_effect.loses_data();
    let spared = bits::mask_of(own, |it| it.acts() || !it.behaviour.access.readable());
    (has_modify && !part.behaviour.access.readable() && part.mask & !spared != 0)
        .then_some(Doubt(None))
}

/// In a register of flags alone, a new field may be a flag or a setting. It is a setting if the file
/// marks the flags beside it, or if it is wider than any of those.
fn new_among_flags(old: &[Part], new: &[Part], given: &[Part]) -> Option<Difference> {
    let flags = || old.iter().filter(|it| it.acts() && it.is_field);
    let widest = flags().max_by_key(|it| it.mask.count_ones())?;
    if old.iter().any(Part::is_setting) || given.iter().any(Part::acts) {
        return None;
    }
    let is_narrow = |it: &Part| it.mask.count_ones() <= widest.mask.count_ones();
    let name = &new.iter().find(|it| it.is_setting() && is_narrow(it))?.info.name;
    let message =
        format!("{name} is new among flags, and the file marks none, so there is no `modify`");
    Some((Some(message), Some(Doubt(Some(widest.behaviour.write_effect)))))
}
