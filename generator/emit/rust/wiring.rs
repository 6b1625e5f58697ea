//! The handles' methods that say how an instance is wired: its clock gate, interrupts and requests.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::source::Source;
use super::syntax::{address, any_of, decimal, feature_gate, hex, ident, impl_block, optional};
use crate::model::Gate;
use crate::plan::{Block, DescribedChip, Helper, HelperKind, Module};

pub fn file(chip: &DescribedChip) -> Source {
    let mut items = TokenStream::new();
    for module in &chip.plan.modules {
        let (gate, path) = (feature_gate(module, chip.options), ident(&module.name));
        for block in &module.blocks {
            let helpers = block.helpers.iter().filter_map(|each| helper(each, module, chip));
            let methods = clock_gate(block).into_iter().chain(helpers).collect();
            let handle = ident(&block.ident.name);
            items.extend(impl_block(quote!(#gate impl crate::#path::#handle), methods));
        }
    }
    Source::new(Doc::new("How each instance is wired."), items)
}

/// An expression that gives each handle the value beside its address, and panics for a handle that
/// was made from another address.
fn by_instance(cases: impl Iterator<Item = (u64, TokenStream)>) -> TokenStream {
    let (addresses, values): (Vec<_>, Vec<_>) = cases.map(|(at, it)| (address(at), it)).unzip();
    quote!(match self.0 { #(#addresses => #values,)* _ => crate::checks::unwired() })
}

fn clock_gate(block: &Block) -> Option<TokenStream> {
    block.gates.first()?;
    let gate = by_instance(block.gates.iter().map(|(place, Gate { enable, bit, partition })| {
        let (enable, bit, partition) = (address(*enable), decimal(*bit), hex(*partition, 8));
        (place.address, quote!(crate::clock_gate::ClockGate::new(#enable, #bit, #partition)))
    }));
    let mut doc = Doc::new("The switch of its clock, which must be on before any access.");
    let check = (block.gates.len() < block.places.len()).then(|| {
        let gated = block.gates.iter().map(|(place, _)| place);
        doc.paragraph(format!("Only in {}; it panics elsewhere.", docs::places(gated.clone())));
        let gated = any_of(gated.map(|place| place.address));
        quote!(assert!(matches!(self.0, #gated), "this instance has no clock gate");)
    });
    let track_caller = check.is_some().then(|| quote!(#[track_caller]));
    Some(quote! {
        #doc #[inline(always)] #track_caller
        pub const fn clock_gate(self) -> crate::clock_gate::ClockGate { #check #gate }
    })
}

fn helper(
    Helper { name, kind }: &Helper,
    module: &Module,
    DescribedChip { plan, options, .. }: &DescribedChip,
) -> Option<TokenStream> {
    let (name, bases) = (ident(name), module.instances.iter().map(|it| it.peripheral.base));
    match kind {
        HelperKind::Interrupts(by_instances) => {
            let interrupts = by_instance(bases.zip(by_instances.iter().map(|own| {
                let names = own.iter().map(|&at| ident(&plan.interrupts[at].ident));
                quote!(&[#(crate::Interrupt::#names),*])
            })));
            Some(quote! {
                /// The interrupts that a source gives to this instance, by number.
                #[inline]
                pub const fn #name(self) -> &'static [crate::Interrupt] { #interrupts }
            })
        }
        HelperKind::Inputs { selector, only, inputs } => {
            let planned = &plan.selectors[*selector];
            let home = &plan.modules[planned.module];
            let (path, ty) = (ident(&home.name), ident(&planned.selector.name));
            let inputs = by_instance(bases.zip(inputs.iter().map(|own| {
                let variants = own.iter().map(|&at| ident(&planned.variants[at]));
                let mut paths = variants.map(|variant| quote!(crate::#path::#ty::#variant));
                if only.is_some() { optional(paths.next()) } else { quote!(&[#(#paths),*]) }
            })));
            let (what, result) = match only {
                Some(end) => (format!("`{}` input", &end[1..]), quote!(Option<crate::#path::#ty>)),
                None => ("inputs".to_owned(), quote!(&'static [crate::#path::#ty])),
            };
            let doc = Doc::new(format!("This instance's {what} at `{path}`."));
            let gate = feature_gate(home, options);
            Some(quote!(#doc #gate #[inline] pub const fn #name(self) -> #result { #inputs }))
        }
        HelperKind::FromAddress
        | HelperKind::Length(_)
        | HelperKind::Alias(..)
        | HelperKind::InitRam(_) => None,
    }
}
