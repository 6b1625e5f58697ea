//! The part of the probe that names one crate's items.
//!
//! To compile quickly it has one function for each type, which a table drives.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::value_calls::{self, path};
use super::wiring_calls;
use crate::emit::rust::source::print;
use crate::emit::rust::syntax::{decimal, ident};
use crate::plan::{Block, Core, HelperKind, Mode, Module, Package, Plan, Target, names};

/// What the crate and the probe are compiled with. The features do nothing in a crate whose
/// peripherals and chips are not behind them.
pub fn conditions(plan: &Plan, package: &Package) -> Vec<String> {
    let parts = plan.core.iter().flat_map(|core| {
        [
            ("cortex_m", true),
            ("active_bits", core.has_active_bits),
            ("priorities", core.priority_bits.is_some()),
            ("grouping", !core.groupings.is_empty()),
        ]
    });
    let has_pins = plan.has_pins(&package.modules);
    let parts = parts.chain([
        ("gates", plan.gating().is_some()),
        ("gate_sources", plan.gating().is_some_and(|it| it.source_mask.is_some())),
        ("pins", has_pins),
    ]);
    let parts = parts.filter(|&(_, is_there)| is_there).map(|(name, _)| name.into());
    let features = plan.modules.iter().map(|module| module.name.clone());
    let features = features.chain([names::chip_feature(&plan.device.info.name)]);
    let features = features.chain(has_pins.then(|| "pins".to_owned()));
    parts.chain(features.map(|name| format!("feature=\"{name}\""))).collect()
}

pub fn source(plan: &Plan) -> String {
    let [mut functions, mut types, mut bases, mut instances] = [(); 4].map(|()| TokenStream::new());
    for (m, module) in plan.modules.iter().enumerate() {
        for (v, value) in module.values.iter().enumerate() {
            let (own, description) = value_calls::value_type(&format!("{m}_{v}"), value, module);
            functions.extend(own);
            types.extend(quote!(measure(const { #description });));
        }
        types.extend(module.enums.iter().map(|set| value_calls::enum_type(set, module)));
        for (b, block) in module.blocks.iter().enumerate() {
            let (function, path) =
                (format_ident!("block_{m}_{b}"), path(module, &block.ident.name));
            let (arms, wiring) = (arms(block, m, module), wiring_calls::arms(block));
            functions.extend(quote! {
                fn #function(it: #path, at: &mut Visit) {
                    match at.step() { #arms #wiring _ => at.reached(it.as_ptr()) }
                }
            });
        }
        for name in module.instances.iter().map(|instance| &instance.constant) {
            let (constant, function) = (ident(name), format_ident!("block_{m}_0"));
            bases.extend(quote!(base(#name, pac::#constant.as_ptr());));
            instances.extend(quote!(#name => #function(pac::#constant, at),));
        }
    }
    let names = Vec::from_iter(plan.interrupts.iter().map(|planned| &planned.ident));
    let interrupts = Vec::from_iter(names.iter().map(|name| ident(name)));
    let (core, inputs) = (plan.core.as_ref().map(core_names), wiring_calls::inputs(plan));
    print(quote! {
        use crate::enums::{self, Make};
        use crate::fields::{Coding::*, Member::*, Type, measure};
        use crate::registers::*;
        use crate::routes::{Visit, base};
        use crate::wiring;

        #functions
        pub fn types() { #types }
        pub fn bases() { #bases }
        pub fn reach(at: &mut Visit) { match at.step() { #instances _ => unreachable!() } }
        pub const INTERRUPTS: &[(&str, pac::Interrupt, u64)] =
            &[#((#names, pac::Interrupt::#interrupts, pac::Interrupt::#interrupts as u64)),*];
        #[cfg(cortex_m)]
        pub mod handlers {
            #(pub extern "C" fn #interrupts() { crate::interrupts::vectors::HANDLED.set(#names) })*
        }
        #core
        #inputs
    })
}

/// For each accessor, under each of its names, and for each length of an array.
fn arms(block: &Block, m: usize, module: &Module) -> TokenStream {
    let mut arms = TokenStream::new();
    for it in &block.accessors {
        arms.extend(arm(&it.name, it.indexed, it.target, m, module));
    }
    for helper in &block.helpers {
        let (name, method) = (&helper.name, ident(&helper.name));
        match helper.kind {
            HelperKind::Length(_) => arms.extend(quote!(#name => at.answer(&it.#method()),)),
            HelperKind::Alias(of, element) => {
                let of = &block.accessors[of];
                arms.extend(arm(name, of.indexed && element.is_none(), of.target, m, module));
            }
            _ => {}
        }
    }
    arms
}

/// Leads on to a cluster, or uses a register in each way that it offers.
fn arm(name: &str, is_indexed: bool, target: Target, m: usize, module: &Module) -> TokenStream {
    let (method, index) = (ident(name), is_indexed.then(|| quote!(at.index)));
    let reached = quote!(it.#method(#index));
    let (v, value) = match target {
        Target::Value(v) => (v, &module.values[v]),
        Target::Block(b) => {
            let function = format_ident!("block_{m}_{b}");
            return quote!(#name => #function(#reached, at),);
        }
    };
    let first = match value.mode {
        Mode::ReadOnly => "read_only",
        Mode::WriteOnly => "write_only",
        Mode::ReadWrite => "read_write",
        Mode::NoModify => "no_modify",
    };
    let setters = format_ident!("SETTERS_{m}_{v}");
    let uses = [
        (first, true, None),
        ("write", !value.write_from.is_empty(), None),
        ("write_zeroed", value.active != 0 && !value.zero_may_act, None),
        ("clear", value.flags.is_some(), None),
        ("modify_named", value.keeps_state && value.mode == Mode::ReadWrite, Some(&setters)),
        ("rewrite_named", value.keeps_state && !value.zero_may_act, Some(&setters)),
    ];
    let calls = uses.into_iter().filter(|it| it.1).fold(reached, |register, (name, _, setters)| {
        let (function, setters) = (ident(name), setters.into_iter());
        quote!(#function(#register, at #(, #setters)*))
    });
    quote!(#name => { #calls; })
}

/// The system exceptions, and the groupings with the preemption bits that their names promise.
fn core_names(Core { exceptions, groupings, .. }: &Core) -> TokenStream {
    let (names, exceptions): (Vec<_>, Vec<_>) =
        exceptions.iter().map(|it| (it.name, ident(it.name))).unzip();
    let groupings = groupings.iter().rev().map(|grouping| {
        let (name, variant, bits) =
            (&grouping.name, ident(&grouping.name), decimal(grouping.preempt_bits));
        quote!((#name, pac::scb::PriorityGrouping::#variant, #bits))
    });
    quote! {
        #[cfg(priorities)]
        pub const EXCEPTIONS: &[(&str, pac::scb::Exception)] = &[#((#names, pac::scb::Exception::#exceptions)),*];
        #[cfg(grouping)]
        pub const GROUPINGS: &[(&str, pac::scb::PriorityGrouping, u64)] = &[#(#groupings),*];
    }
}
