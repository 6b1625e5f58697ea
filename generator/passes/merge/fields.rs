//! Finds each of a register's fields in the file, and takes its mask, text and values.
//!
//! What the bits do is decided afterwards, and does not depend on how the file divides them.

use std::sync::Arc;

use super::bits::Behaviour;
use super::names::{adopt, fills_gap, free_name, letters_of};
use super::values;
use crate::base::names::run_together;
use crate::model::{Field, Register, WriteEffect};

/// `may_reshape` lets the file add fields and move them. `said` gets what contradicts the chip.
pub fn merge(own: &mut Register, given: &Register, may_reshape: bool, said: &mut Vec<String>) {
    let is_real = |it: &&Field| {
        !fills_gap(it) || own.fields.iter().any(|own| own.info.is_called(&it.info.name))
    };
    let all = Vec::from_iter(given.fields.iter().filter(is_real));
    let mut fields = own.fields.to_vec();
    let pairs = pair(&fields, &all, may_reshape);
    for (field, at) in fields.iter_mut().zip(&pairs).filter_map(|(it, at)| Some((it, (*at)?))) {
        take_facts(field, all[at], said);
    }
    for at in (0..all.len()).filter(|&at| may_reshape && !pairs.contains(&Some(at))) {
        add(&mut fields, all[at], own, said);
    }
    own.fields = Arc::new(fields);
}

fn take_facts(own: &mut Field, given: &Field, said: &mut Vec<String>) {
    let (name, new, old) = (&own.info.name, given.mask(), own.mask());
    if new != old {
        said.push(format!("{name} has the mask {new:#X}, and {old:#X} in the chip's data"));
        (own.offset, own.width, own.views) = (given.offset, given.width, Vec::new());
        (own.enums, own.is_signed) = (Vec::new(), false);
    }
    adopt(&mut own.info, &given.info);
    values::merge(own, given, said);
}

/// Where the file only divides the chip's bits in another way, the chip's fields stay.
fn add(fields: &mut Vec<Field>, given: &Field, register: &Register, said: &mut Vec<String>) {
    let (name, mask) = (&given.info.name, given.mask());
    let under = Vec::from_iter(fields.iter().map(Field::mask).filter(|it| it & mask != 0));
    if under.is_empty() {
        // It starts as the chip has these bits. Only a register without fields says what they do.
        let (mut new, mut behaviour) = (given.clone(), Behaviour::of_register(register));
        if !register.fields.is_empty() {
            behaviour.write_effect = WriteEffect::Store;
        }
        Behaviour { read_effect: given.read_effect, ..behaviour }.give_to_field(&mut new);
        free_name(&mut new.info, register.fields.iter().map(|it| &it.info), run_together);
        fields.push(new);
    } else if !under.iter().all(|&it| [it, mask].contains(&(it & mask))) {
        said.push(format!("{name}, {mask:#X}, cuts across the chip's fields and is left out"));
    }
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
