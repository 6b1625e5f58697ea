//! Finds each of a register's fields in the file, and takes the file's facts about it.

use std::sync::Arc;

use super::extras::free_name;
use super::{adopt, letters_of, values};
use crate::base::names::{is_placeholder, run_together};
use crate::model::{Field, Inference, ReadEffect, Register, WriteEffect};

const IN_DOUBT: &str = "The SVD and the built-in data disagree on which bits here are flags or \
    requests, so there is no `modify`. Mark them in a fix, and set `forbid-modify = false`.";

/// `may_reshape` lets the file add fields and move them.
pub fn merge(own: &mut Register, given: &Register, may_reshape: bool, said: &mut Vec<String>) {
    let mut fields = own.fields.to_vec();
    let all = Vec::from_iter(given.fields.iter().filter(|it| !fills_gap(it, &fields)));
    let pairs = pair(&fields, &all, may_reshape);
    let mut doubt = None;
    for (field, pair) in fields.iter_mut().zip(&pairs) {
        if field.access.exceeds(own.access) {
            field.access = own.access;
        }
        if given.fields.is_empty() && !has_effect(field) && field.access.writable() {
            field.write_effect = given.write_effect;
        }
        let Some(given) = pair.map(|at| all[at]) else { continue };
        let name = field.info.name.clone();
        if given.mask() != field.mask() {
            let (new, old) = (given.mask(), field.mask());
            said.push(format!("{name} has the mask {new:#X}, and {old:#X} in the chip's data"));
            doubt = doubt.or(has_effect(field).then_some(field.write_effect));
            (field.offset, field.width, field.views) = (given.offset, given.width, Vec::new());
            (field.enums, field.is_signed) = (Vec::new(), false);
        }
        if has_effect(given) && has_effect(field) && given.write_effect != field.write_effect {
            let (new, old) = (given.write_effect.as_str(), field.write_effect.as_str());
            said.push(format!("{name} is {new}, and stays {old} as in the chip's profile"));
        }
        take_facts(field, given);
    }
    let mut writable = own.fields.iter().filter(|it| it.access.writable()).peekable();
    let is_all_flags =
        writable.peek().is_some() && writable.all(|it| it.write_effect == WriteEffect::OneToClear);
    for (_, &field) in all.iter().enumerate().filter(|(at, _)| !pairs.contains(&Some(*at))) {
        let under = Vec::from_iter(fields.iter().filter(|it| it.mask() & field.mask() != 0));
        if under.is_empty() && may_reshape {
            let mut new = field.clone();
            free_name(&mut new.info, own.fields.iter().map(|it| &*it.info.name), run_together);
            if new.access.exceeds(own.access) {
                new.access = own.access;
            }
            if !has_effect(&new) && new.access.writable() {
                new.write_effect = own.write_effect;
                if is_all_flags {
                    (new.write_effect, new.inference) = (WriteEffect::OneToClear, Inference::Made);
                }
            }
            fields.push(new);
            continue;
        }
        // The file divides these bits in another way. The chip's fields stay, and no effect is lost.
        let is_marked = !under.is_empty() && under.iter().all(|it| has_effect(it));
        doubt = doubt.or((has_effect(field) && !is_marked).then_some(field.write_effect));
        if field.read_effect.loses_data() {
            own.read_effect = field.read_effect;
        }
        let is_nested =
            |it: &&Field| [it.mask(), field.mask()].contains(&(it.mask() & field.mask()));
        if may_reshape && !under.iter().all(is_nested) {
            let (name, mask) = (&field.info.name, field.mask());
            said.push(format!("{name}, {mask:#X}, cuts across the chip's fields and is left out"));
        }
    }
    if doubt.is_some() {
        (own.forbids_modify, own.unplaced_effect) = (true, doubt);
        own.info.notes.push(IN_DOUBT.into());
    }
    own.fields = Arc::new(fields);
}

fn has_effect(field: &Field) -> bool {
    field.write_effect != WriteEffect::Store
}

fn fills_gap(field: &Field, own: &[Field]) -> bool {
    let name = &field.info.name;
    (is_placeholder(name) || letters_of(name).starts_with("RESERVED"))
        && !has_effect(field)
        && !own.iter().any(|it| it.info.is_called(name))
}

/// For each of the chip's fields, the index of the file's.
fn pair(own: &[Field], given: &[&Field], may_move: bool) -> Vec<Option<usize>> {
    let name = |field: &Field| run_together(&field.info.name);
    let own_names = Vec::from_iter(own.iter().map(name));
    let given_names = Vec::from_iter(given.iter().map(|it| name(it)));
    let same_mask = |a: usize, b: usize| own[a].mask() == given[b].mask();
    let same_name = |a: usize, b: usize| own_names[a] == given_names[b];
    let overlap = |a: usize, b: usize| own[a].mask() & given[b].mask() != 0;
    let only_each_other = |a: usize, b: usize| {
        overlap(a, b)
            && (0..own.len()).all(|other| other == a || !overlap(other, b))
            && (0..given.len()).all(|other| other == b || !overlap(a, other))
    };
    // The surest evidence comes first. Numbered fields may be numbered in another way.
    let tests: [&dyn Fn(usize, usize) -> bool; 5] = [
        &|a, b| same_mask(a, b) && same_name(a, b),
        &|a, b| same_mask(a, b) && letters_of(&own_names[a]) == letters_of(&given_names[b]),
        &|a, b| may_move && same_name(a, b),
        &same_mask,
        &|a, b| may_move && only_each_other(a, b) && given[b].mask() & !own[a].mask() != 0,
    ];
    let (mut pairs, mut is_taken) = (vec![None; own.len()], vec![false; given.len()]);
    for test in tests {
        for (a, pair) in pairs.iter_mut().enumerate().filter(|(_, pair)| pair.is_none()) {
            *pair = (0..given.len()).find(|&b| !is_taken[b] && test(a, b));
            pair.iter().for_each(|&b| is_taken[b] = true);
        }
    }
    pairs
}

fn take_facts(own: &mut Field, given: &Field) {
    adopt(&mut own.info, &given.info);
    if !has_effect(own) && !given.access.exceeds(own.access) {
        own.access = given.access;
    }
    if !has_effect(own) && own.access.writable() {
        own.write_effect = given.write_effect;
    }
    if !own.read_effect.loses_data() && given.read_effect != ReadEffect::None {
        own.read_effect = given.read_effect;
    }
    own.write_as_read |= given.write_as_read;
    own.write_range = given.write_range.filter(|_| !own.is_signed).or(own.write_range);
    values::merge(own, given);
    for view in &mut own.views {
        (view.access, view.write_effect) = (own.access, own.write_effect);
    }
}
