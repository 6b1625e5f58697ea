//! The handle of a peripheral or a cluster, and its accessors.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::index::{self, bounds};
use super::syntax::{address, any_of, decimal, excuse_name, ident, impl_block};
use crate::base::number::hex_text;
use crate::config::Descriptions;
use crate::plan::{Accessor, Block, Helper, HelperKind, Module, Presence, Target, stride};

/// `summaries` has the width, access and reset value of each value type, in words.
pub fn handle(
    block: &Block,
    module: &Module,
    summaries: &[String],
    descriptions: Descriptions,
) -> TokenStream {
    let name = ident(&block.ident.name);
    let mut doc = Doc::new(descriptions.text(block.info.map_or("", |info| &info.description)));
    doc.paragraph(format!("The handle of {}.", docs::places(&block.places)));
    let accessors =
        block.accessors.iter().map(|it| accessor(it, module, doc_of(it, summaries, descriptions)));
    let helpers = block.helpers.iter().map(|each| helper(each, block));
    let methods = impl_block(quote!(impl #name), accessors.chain(helpers).collect());
    quote! {
        #doc
        #[derive(PartialEq)]
        pub struct #name(pub(crate) usize);
        handle!(#name);
        #methods
    }
}

fn result(accessor: &Accessor) -> TokenStream {
    let name = ident(&accessor.type_name);
    match accessor.target {
        Target::Value(_) => quote!(crate::Reg<#name>),
        Target::Block(_) => quote!(#name),
    }
}

fn accessor(accessor: &Accessor, module: &Module, doc: Doc) -> TokenStream {
    let aliases = docs::aliases(&accessor.name, accessor.vendor_names.iter().map(String::as_str));
    let (name, excuse) = (ident(&accessor.name), excuse_name(&accessor.name));
    let (index, result) = (accessor.indexed.then(|| quote!(, n: usize)), result(accessor));
    let (check, offset) = (existence_check(accessor), index::byte_offset(&accessor.slots));
    let track_caller = check.is_some().then(|| quote!(#[track_caller]));
    let body = match accessor.target {
        Target::Value(_) => quote!(crate::Reg::at(self.0, #offset)),
        Target::Block(at) => {
            let cluster = ident(&module.blocks[at].ident.name);
            quote!(#cluster(self.0.wrapping_add(#offset)))
        }
    };
    quote! {
        #doc #aliases #[inline(always)] #track_caller #excuse
        pub const fn #name(self #index) -> #result { #check #body }
    }
}

/// The statement that panics where this instance lacks what is asked for, if any instance can.
fn existence_check(Accessor { name, indexed, presence, .. }: &Accessor) -> Option<TokenStream> {
    let pattern = |case: &Presence| any_of(case.places.iter().map(|place| place.address));
    let (usual, others) = presence.split_last()?;
    if !indexed {
        let owners = presence.iter().filter(|case| !case.indexes.is_empty()).map(pattern);
        let message = format!("this instance has no {name}");
        return (!others.is_empty())
            .then(|| quote!(assert!(matches!(self.0, #(#owners)|*), #message);));
    }
    let usual = index::check(name, &usual.indexes);
    let patterns = others.iter().map(pattern);
    let checks = others.iter().map(|case| index::check(name, &case.indexes));
    Some(match others {
        [] => quote!(#usual;),
        _ => quote!(match self.0 { #(#patterns => #checks,)* _ => #usual }),
    })
}

fn helper(Helper { name, kind }: &Helper, block: &Block) -> TokenStream {
    match *kind {
        HelperKind::FromAddress => quote!(from_address!();),
        HelperKind::Length(at) => length(name, &block.accessors[at]),
        HelperKind::Alias(at, index) => alias(name, &block.accessors[at], index),
        // This one comes from a template, which stands after the module's items.
        HelperKind::InitRam(_) => TokenStream::new(),
        // The methods that tell how an instance is wired have a file of their own.
        HelperKind::Interrupts(_) | HelperKind::Inputs { .. } => TokenStream::new(),
    }
}

fn length(name: &str, Accessor { name: array, presence, .. }: &Accessor) -> TokenStream {
    let doc = Doc::new(format!("The length of [`{array}`](Self::{array}()) in this instance."));
    let (usual, others) = presence.split_last().expect("a type has an instance");
    let arms = others.iter().flat_map(|case| {
        let length = decimal(case.indexes.len() as u64);
        let places = case.places.iter().map(|place| address(place.address));
        places.map(move |place| quote!(#place => #length,))
    });
    let (name, usual) = (ident(name), decimal(usual.indexes.len() as u64));
    let body = match others {
        [] => quote!(#usual),
        _ => quote!(match self.0 { #(#arms)* _ => #usual }),
    };
    quote! {
        #doc #[inline(always)]
        pub const fn #name(self) -> usize { #body }
    }
}

/// Another name for an accessor, or for its element `index`.
fn alias(name: &str, accessor: &Accessor, index: Option<u64>) -> TokenStream {
    let (name, own, result) = (ident(name), ident(&accessor.name), result(accessor));
    let (parameter, argument) = match index.map(decimal) {
        None if accessor.indexed => (quote!(, n: usize), quote!(n)),
        index => (quote!(), quote!(#index)),
    };
    let doc = Doc::new(format!("The same as [`{own}({argument})`](Self::{own}())."));
    quote! {
        #doc #[inline(always)] #[track_caller]
        pub const fn #name(self #parameter) -> #result { self.#own(#argument) }
    }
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
