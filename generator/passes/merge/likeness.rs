//! Tells by their masks whether two registers, or two peripherals, are the same hardware.

use std::cmp::Reverse;
use std::ptr;

use super::index::{Index, is_overlay};
use super::names::letters_of;
use crate::base::names::run_together;
use crate::model::arm::PRIVATE_BUS;
use crate::model::{Located, Peripheral, Register};

/// Fewer masks and names than this may be another peripheral's by chance.
const TELLING_COUNT: usize = 4;

pub fn has_size_of(given: &Register, own: &Register) -> bool {
    given.size == own.size || given.is_size_guessed
}

pub fn has_mask(register: &Register, mask: u64) -> bool {
    register.fields.iter().any(|it| it.mask() == mask)
}

pub fn shared_masks(given: &Register, own: &Register) -> usize {
    own.fields.iter().filter(|own| has_mask(given, own.mask())).count()
}

pub fn have_same_masks(a: &Register, b: &Register) -> bool {
    shared_masks(a, b) == b.fields.len() && shared_masks(b, a) == a.fields.len()
}

/// Whether most masks of the one with fewer fields are the other's too.
pub fn agrees(given: &Register, own: &Register) -> bool {
    has_size_of(given, own)
        && 2 * shared_masks(given, own) > own.fields.len().min(given.fields.len())
}

/// The one of `candidates`, which are the chip's, whose offsets and masks the stranger has. A core
/// has its peripherals once, and always at one place, so none of those is a twin.
pub fn twin<'a>(
    stranger: &Peripheral,
    candidates: impl Iterator<Item = &'a Peripheral>,
    own: &Index,
) -> Option<&'a Peripheral> {
    let registers = stranger.registers();
    let rated = candidates.filter(|it| it.base < PRIVATE_BUS.start).filter_map(|candidate| {
        let (mut compared, mut agreeing, mut evidence) = (0, 0, 0);
        for given in &registers {
            let address = (given.address - stranger.base).saturating_add(candidate.base);
            let over = own.over(address..address.saturating_add(1)).map(|at| &own[at]);
            let over = Vec::from_iter(over.filter(|it| ptr::eq(it.peripheral, candidate)));
            compared += usize::from(!over.iter().any(|it| is_overlay(it)));
            let same_place = over.iter().filter(|it| it.address == address && !is_overlay(it));
            if let Some(weight) = same_place.filter_map(|it| weigh(given, it)).max() {
                (agreeing, evidence) = (agreeing + 1, evidence + weight);
            }
        }
        let is_namesake = letters_of(&stranger.info.name) == letters_of(&candidate.info.name);
        (2 * agreeing > compared && (is_namesake || evidence >= TELLING_COUNT))
            .then_some(((agreeing, Reverse(candidate.items.len())), candidate))
    });
    rated.min_by_key(|(rating, _)| Reverse(*rating)).map(|(_, candidate)| candidate)
}

/// How much it tells that the two agree, if they do. Whole words agree with any others.
fn weigh(given: &Located, own: &Located) -> Option<usize> {
    let is_namesake = run_together(&given.name()) == run_together(&own.name());
    let (given, own) = (given.register, own.register);
    let most = own.fields.len().max(given.fields.len());
    let has_masks = has_size_of(given, own) && 2 * shared_masks(given, own) > most;
    let is_bare = given.fields.is_empty() || own.fields.is_empty();
    let is_divided = has_masks && given.fields.iter().any(|it| it.mask() != own.mask());
    (has_masks || (is_bare && has_size_of(given, own)))
        .then_some(usize::from(is_divided) + usize::from(is_namesake))
}
