//! Finds the chip's registers that have one type: an array's elements, and their like in other instances.

use super::index::Index;
use super::names::letters_of;
use crate::base::names::without_final_number;
use crate::base::sorting::grouped;
use crate::model::{Field, Register};

/// What a field has in common with its like in the other registers of a type.
pub fn key(field: &Field) -> (u64, &str) {
    (field.mask(), without_final_number(&field.info.name))
}

/// Each type's registers.
pub fn types(own: &Index) -> Vec<Vec<usize>> {
    let place = |&at: &usize| {
        (&own[at].peripheral.group, letters_of(&own[at].name()), own[at].register.size)
    };
    let mut all = Vec::new();
    for namesakes in grouped(0..own.len(), place) {
        let mut types: Vec<Vec<usize>> = Vec::new();
        for at in namesakes {
            match types.iter_mut().find(|it| are_alike(own[it[0]].register, own[at].register)) {
                Some(members) => members.push(at),
                None => types.push(vec![at]),
            }
        }
        all.append(&mut types);
    }
    all
}

/// Some elements may lack fields, but CTRL1 and CTRL2 have little in common.
fn are_alike(a: &Register, b: &Register) -> bool {
    let (a, b) = (&a.fields, &b.fields);
    let shared = a.iter().filter(|own| b.iter().any(|it| key(it) == key(own))).count();
    2 * shared > a.len().min(b.len()) || a.len() + b.len() == 0
}
