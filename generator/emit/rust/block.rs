//! The handle of a peripheral or a cluster, and its accessors.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::syntax::{address, any_of, decimal, excuse_name, hex, ident, ranges};
use crate::config::Descriptions;
use crate::plan::{Accessor, Block, Module, Presence, Slot, Target, stride};
use crate::view::prose::hex_text;

/// `summaries` has the width, access and reset value of each value type, in words.
pub fn items(
    block: &Block,
    module: &Module,
    summaries: &[String],
    descriptions: Descriptions,
) -> TokenStream {
    let name = ident(&block.ident.name);
    let mut doc = Doc::new(descriptions.text(block.info.map_or("", |info| &info.description)));
    doc.paragraph(format!("The handle of {}.", docs::places(&block.places)));
    let accessors = block
        .accessors
        .iter()
        .map(|each| accessor(each, module, doc_of(each, summaries, descriptions)));
    let clock_gate = super::gates::method(block);
    quote! {
        #doc
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub struct #name(pub(crate) usize);
        handle!(#name);
        impl #name { #(#accessors)* #clock_gate }
    }
}

fn accessor(accessor: &Accessor, module: &Module, doc: Doc) -> TokenStream {
    let name = ident(&accessor.name);
    let aliases = docs::aliases(&accessor.name, accessor.vendor_names.iter().map(String::as_str));
    let index = accessor.indexed.then(|| quote!(, n: usize));
    let check = existence(accessor).map(|exists| quote!(crate::checks::exists(#exists);));
    let track_caller = check.is_some().then(|| quote!(#[track_caller]));
    let excuse = excuse_name(&accessor.name);
    let offset = offset(&accessor.slots);
    let own = ident(&accessor.type_name);
    let (result, body) = match accessor.target {
        Target::Value(_) => (quote!(crate::Reg<#own>), quote!(crate::Reg::at(self.0, #offset))),
        Target::Block(at) => {
            let block = ident(&module.blocks[at].ident.name);
            (quote!(#own), quote!(#block(self.0.wrapping_add(#offset))))
        }
    };
    quote! {
        #doc
        #aliases
        #[inline(always)]
        #track_caller
        #excuse
        pub const fn #name(self #index) -> #result { #check #body }
    }
}

/// The offset of element `n`, which is known to exist.
fn offset(slots: &[Slot]) -> TokenStream {
    let (last, others) = slots.split_last().expect("an accessor has a slot");
    let start = hex(slots[0].offset, 8);
    if others.is_empty() {
        return quote!(#start);
    }
    let Some(stride) = stride(slots) else {
        // Bytes that run backwards within each word.
        let base = |slot: &Slot| slot.offset.checked_sub(slot.index ^ 3);
        if let Some(start) =
            base(last).filter(|&it| others.iter().all(|slot| base(slot) == Some(it)))
        {
            let start = (start != 0).then(|| hex(start, 8));
            return start.map_or(quote!(n ^ 3), |start| quote!(#start + (n ^ 3)));
        }
        let indexes = others.iter().map(|slot| decimal(slot.index));
        let offsets = others.iter().map(|slot| hex(slot.offset, 8));
        let last = hex(last.offset, 8);
        return quote!(match n { #(#indexes => #offsets,)* _ => #last });
    };
    let (first, step) = (decimal(slots[0].index), hex(stride.unsigned_abs() as u64, 4));
    let steps = if slots[0].index == 0 { quote!(n) } else { quote!((n - #first)) };
    let distance = if stride.abs() == 1 { steps } else { quote!(#step * #steps) };
    match (stride > 0, slots[0].offset) {
        (true, 0) if stride == 1 && slots[0].index != 0 => quote!(n - #first),
        (true, 0) => distance,
        (true, _) => quote!(#start + #distance),
        (false, _) => quote!(#start - #distance),
    }
}

/// Whether this instance has element `n`; `None` where nothing can be missing.
fn existence(accessor: &Accessor) -> Option<TokenStream> {
    let test = |indexes: &[u64]| match ranges(indexes)[..] {
        [] => quote!(false),
        _ if !accessor.indexed => quote!(true),
        [(0, 0)] => quote!(n == 0),
        [(0, last)] => {
            let length = decimal(last + 1);
            quote!(n < #length)
        }
        _ => {
            let pattern = any_of(indexes.iter().copied(), decimal);
            quote!(matches!(n, #pattern))
        }
    };
    let (commonest, others) = accessor.presence.split_last()?;
    if others.is_empty() {
        return accessor.indexed.then(|| test(&commonest.indexes));
    }
    let pattern = |case: &Presence| any_of(case.places.iter().map(|place| place.address), address);
    if !accessor.indexed {
        let owners = accessor.presence.iter().filter(|case| !case.indexes.is_empty()).map(pattern);
        return Some(quote!(matches!(self.0, #(#owners)|*)));
    }
    let (patterns, tests) = (others.iter().map(pattern), others.iter().map(|c| test(&c.indexes)));
    let usual = test(&commonest.indexes);
    Some(quote!(match self.0 { #(#patterns => #tests,)* _ => #usual }))
}

fn doc_of(accessor: &Accessor, summaries: &[String], descriptions: Descriptions) -> Doc {
    let (first, last) = (&accessor.slots[0], &accessor.slots[accessor.slots.len() - 1]);
    let mut title = docs::code(&first.name);
    if accessor.slots.len() > 1 {
        title += &format!(" to {}", docs::code(&last.name));
    }
    let text = descriptions.text(accessor.info.map_or("", |info| &info.description));
    let mut doc = Doc::new(if text.is_empty() { title } else { format!("{title}: {text}") });

    let mut facts = format!("Offset {}", hex_text(first.offset, 8));
    match stride(&accessor.slots) {
        Some(stride) if stride < 0 => facts += &format!(", in steps of -{:#x}", -stride),
        Some(stride) => facts += &format!(", in steps of {stride:#x}"),
        None if accessor.slots.len() > 1 => facts += " for the first",
        None => {}
    }
    if let Target::Value(at) = accessor.target {
        facts += &format!(", {}", summaries[at]);
    }
    facts += ".";
    let bounds = |indexes: &[u64]| {
        let text = |(a, b)| if a == b { format!("{a}") } else { format!("{a} to {b}") };
        ranges(indexes).into_iter().map(text).collect::<Vec<_>>().join(", ")
    };
    for case in accessor.presence.iter().filter(|case| !case.indexes.is_empty()) {
        facts += &match (accessor.indexed, accessor.presence.len()) {
            (false, 1) => continue,
            (false, _) => format!(" Only in {}; it panics elsewhere.", docs::places(&case.places)),
            (true, 1) => format!(" `n` is {}.", bounds(&case.indexes)),
            (true, _) => {
                format!(" In {}, `n` is {}.", docs::places(&case.places), bounds(&case.indexes))
            }
        };
    }
    if accessor.indexed {
        facts += " Any other index panics.";
    }
    doc.paragraph(facts);
    doc.notes(&accessor.notes);
    doc
}
