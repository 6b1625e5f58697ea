//! `clock_gate()`, the module of its result, and the mock's picture of the gates.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::part::{Content, Part};
use super::syntax::{address, decimal, hex, ident};
use crate::model::{Commit, Gate, Gating};
use crate::plan::{Block, CLOCK_GATE, Place, Plan};

fn gates<'p>(plan: &'p Plan) -> impl Iterator<Item = Gate> + use<'p> {
    let blocks = plan.modules.iter().flat_map(|module| &module.blocks);
    Vec::from_iter(blocks.flat_map(|block| &block.gates).map(|&(_, gate)| gate)).into_iter()
}

pub fn part(plan: &Plan) -> Part {
    let Some(Gating { enable, status, commit, .. }) = &plan.device.gating else {
        return Part::default();
    };
    if gates(plan).next().is_none() {
        return Part::default();
    }
    let commit = match commit {
        None => "None".to_owned(),
        Some(Commit { configure, update, key_register, keys: [first, second] }) => format!(
            "Some(Commit {{\n    configure: {configure:#X},\n    update: {update:#X},\n    \
             key_register: {key_register:#X},\n    keys: [{first:#X}, {second:#X}],\n}})"
        ),
    };
    let text = include_str!("../../../templates/clock_gate.rs")
        .replace("__COMMIT__", &commit)
        .replace("__STATUS_BELOW__", &format!("{:#X}", enable - status));
    let name = ident(CLOCK_GATE);
    Part {
        files: vec![(format!("src/{CLOCK_GATE}.rs"), Content::Text(text))],
        root: quote!(pub mod #name;),
        ..Part::default()
    }
}

pub fn method(block: &Block) -> Option<TokenStream> {
    let (last, others) = block.gates.split_last()?;
    let new = |&(_, Gate { enable, bit, partition }): &(Place, Gate)| {
        let (enable, bit, partition) = (address(enable), decimal(bit.into()), hex(partition, 8));
        quote!(crate::clock_gate::ClockGate::new(#enable, #bit, #partition))
    };
    let place = |(place, _): &(Place, Gate)| address(place.address);
    let (places, gates, rest) = (others.iter().map(place), others.iter().map(new), new(last));
    let body = if others.is_empty() {
        rest
    } else {
        quote!(match self.0 { #(#places => #gates,)* _ => #rest })
    };
    let mut doc = Doc::new("The switch of its clock, which must be on before any access.");
    let (mut check, mut track_caller) = Default::default();
    if block.gates.len() < block.places.len() {
        let gated = Vec::from_iter(block.gates.iter().map(|(place, _)| place.clone()));
        doc.paragraph(format!("Only in {}; it panics elsewhere.", docs::places(&gated)));
        let places = block.gates.iter().map(place);
        check = Some(quote!(crate::checks::exists(matches!(self.0, #(#places)|*));));
        track_caller = Some(quote!(#[track_caller]));
    }
    let name = ident(CLOCK_GATE);
    Some(quote! {
        #doc #[inline(always)] #track_caller
        pub const fn #name(self) -> crate::clock_gate::ClockGate { #check #body }
    })
}

/// The mock's file, in which the keys make the status follow what was asked for.
pub fn mock_file(plan: &Plan) -> String {
    let gating = plan.device.gating.as_ref();
    let Some((gating, commit)) = gating.and_then(|it| Some((it, it.commit.as_ref()?))) else {
        return include_str!("../../../templates/mock/no_gates.rs").to_owned();
    };
    let words = BTreeSet::from_iter(gates(plan).map(|gate| (gate.enable, gate.partition)));
    let words = words.into_iter().map(|(enable, partition)| {
        let (status, update) =
            (enable - (gating.enable - gating.status), commit.update + partition);
        format!("    [{enable:#X}, {status:#X}, {update:#X}],\n")
    });
    include_str!("../../../templates/mock/gates.rs")
        .replace("    // @WORDS@\n", &String::from_iter(words))
        .replace("__KEY_REGISTER__", &format!("{:#X}", commit.key_register))
        .replace("__KEYS__", &format!("[{:#X}, {:#X}]", commit.keys[0], commit.keys[1]))
}
