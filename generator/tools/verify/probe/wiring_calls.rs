//! The part of the probe that names a crate's gates, interrupts and multiplexers' inputs.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::value_calls::path;
use crate::emit::rust::syntax::ident;
use crate::plan::{Block, CLOCK_GATE, Helper, HelperKind, Plan, PlannedSelector, names};

/// The arms for the methods of a handle that say how it is wired.
pub fn arms(block: &Block) -> TokenStream {
    let arm = |Helper { name, kind }: &Helper| {
        let method = ident(name);
        match kind {
            HelperKind::Interrupts(_) => {
                Some(quote!(#name => wiring::interrupts(at, it.#method()),))
            }
            HelperKind::Inputs { selector, only, .. } => {
                let (table, list) =
                    (format_ident!("INPUTS_{selector}"), only.map(|_| quote!(.as_slice())));
                Some(quote!(#name => wiring::names(at, it.#method() #list, #table),))
            }
            _ => None,
        }
    };
    let gate =
        block.gates.first().map(|_| quote!(#CLOCK_GATE => wiring::gate(at, it.clock_gate()),));
    block.helpers.iter().filter_map(arm).chain(gate).collect()
}

/// A table of each selector's inputs, and the function that has them tried.
pub fn inputs(plan: &Plan) -> TokenStream {
    let (mut tables, mut calls) = (TokenStream::new(), TokenStream::new());
    for (at, planned) in plan.selectors.iter().enumerate() {
        let PlannedSelector { selector, variants, constants, users, .. } = planned;
        let (module, table) = (&plan.modules[planned.module], format_ident!("INPUTS_{at}"));
        let (name, ty) =
            (format!("{}::{}", module.name, selector.name), path(module, &selector.name));
        let [inputs, multiplexers] =
            [variants, constants].map(|all| all.iter().map(|it| ident(it)));
        tables.extend(quote!(const #table: &[(&str, #ty)] = &[#((#variants, #ty::#inputs)),*];));
        calls.extend(quote! {
            wiring::inputs(#name, #table, &[#((#constants, pac::#multiplexers)),*], |it| {
                (it.bits(), it.multiplexer())
            });
        });
        // A number means one input only where there is one multiplexer.
        let is_readable = constants.len() == 1;
        calls
            .extend(is_readable.then(|| quote!(wiring::from_bits(#name, #table, #ty::from_bits);)));
        let stem = names::stem(&selector.name);
        let [getter, setter] = [ident(&stem), format_ident!("with_{stem}")];
        for (value, slots) in users.iter().map(|(at, slots)| (&module.values[*at], slots)) {
            let own = path(module, &value.ident.name);
            for slot in slots {
                let index = planned.is_indexed.then(|| Literal::u64_unsuffixed(slot.index));
                let [get, set] = [&getter, &setter].map(|method| {
                    let index = index.as_ref().map(Literal::to_string).unwrap_or_default();
                    format!("{}::{}::{method}({index})", module.name, value.ident.name)
                });
                let (index, value_of) = (index.as_slice(), quote!(#own::from_bits(word as _)));
                calls.extend(is_readable.then(|| {
                    quote!(wiring::getter(#get, #table, #ty::bits, |word| #value_of.#getter(#(#index)*));)
                }));
                let field = value.fields.iter().find(|it| it.field.info.name == slot.name);
                calls.extend(field.and_then(|it| it.setter.as_ref()).map(|_| {
                    quote! {
                        wiring::setter(#set, #table, |word, it| #value_of.#setter(#(#index,)* it).bits() as u64);
                    }
                }));
            }
        }
    }
    quote!(#tables pub fn inputs() { #calls })
}
