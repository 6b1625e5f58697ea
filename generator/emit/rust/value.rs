//! The type of a register's value.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::field;
use super::syntax::{address, any_of, hex, ident, integer};
use crate::config::Descriptions;
use crate::model::ReadEffect;
use crate::plan::{Module, ValueType};
use crate::view::prose::{read_effect, resets, summary, write_effect};

pub fn items(value: &ValueType, module: &Module, descriptions: Descriptions) -> TokenStream {
    let (name, bits) = (ident(&value.ident.name), integer(value.size));
    let doc = doc(value, descriptions);
    let access = ident(&format!("{:?}", value.mode));
    let active = (value.active != 0).then(|| {
        let (active, idle) = (hex(value.active, value.size), hex(value.idle, value.size));
        quote!(, active = #active, idle = #idle)
    });
    let write_from = write_from(value);
    let flags = value.flags.as_ref().map(|flags| {
        let (mask, reads_first) = (hex(flags.mask, value.size), flags.reads_first);
        let takes_mask = flags.takes_mask.then(|| quote!(, takes_mask = #bits));
        let starters = (flags.starters != 0).then(|| {
            let starters = hex(flags.starters, value.size);
            quote!(, starters = #starters)
        });
        quote!(flags!(#name, #mask, reads_first = #reads_first #starters #takes_mask);)
    });
    let mut members = reset_constant(value);
    members.extend(value.fields.iter().map(|each| field::items(each, value, module, descriptions)));
    let members = (!members.is_empty()).then(|| quote!(impl #name { #members }));
    quote! {
        #doc
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub struct #name(#bits);
        value!(#name, #bits, #access #active);
        #write_from
        #flags
        #members
    }
}

fn reset_constant(value: &ValueType) -> TokenStream {
    let Some(reset) = value.reset else { return TokenStream::new() };
    let mut doc = Doc::new("The value after reset.");
    if value.write_from.first().is_some_and(|&(start, _)| start != reset) {
        doc.paragraph(
            "Writing it as it is would clear a flag or start an action. `write` does not, and \
             neither does what [`without_effects`](crate::register::without_effects) makes of it.",
        );
    }
    let reset = hex(reset, value.size);
    quote!(#doc pub const RESET: Self = Self(#reset);)
}

fn write_from(value: &ValueType) -> Option<TokenStream> {
    let name = ident(&value.ident.name);
    let ((usual, _), others) = value.write_from.split_last()?;
    let usual = hex(*usual, value.size);
    if others.is_empty() {
        return Some(quote!(write_from!(#name, #usual);));
    }
    let arms = others.iter().map(|(start, addresses)| {
        let (start, addresses) =
            (hex(*start, value.size), any_of(addresses.iter().copied(), address));
        quote!(#addresses => Self(#start),)
    });
    Some(quote! {
        impl crate::register::HasReset for #name {
            #[inline(always)]
            fn write_start(address: usize) -> Self {
                match address { #(#arms)* _ => Self(#usual) }
            }
        }
    })
}

fn doc(value: &ValueType, descriptions: Descriptions) -> Doc {
    let register = value.sites[0].register;
    let mut doc = Doc::new(descriptions.text(&register.info.description));
    let places = docs::places(value.sites.iter().map(|site| &site.place));
    let mut facts = format!("The value of {places}: {}.", summary(value));
    for effect in [ReadEffect::Minor, ReadEffect::Clear, ReadEffect::Set, ReadEffect::Consume] {
        if value.sites.iter().any(|site| site.register.read_effect == effect) {
            facts += &format!(" {}", read_effect(effect));
        }
    }
    if value.fields.is_empty() {
        facts += &format!(" {}", write_effect(register.write_effect));
    }
    doc.paragraph(facts.trim_end());
    if let Some(((usual, _), others @ [_, ..])) = resets(value).split_last() {
        let others = others
            .iter()
            .map(|(reset, of)| format!("- {}: {reset}", docs::places(of.iter().copied())));
        doc.lines(others.chain([format!("- All others: {usual}")]));
    }
    doc
}
