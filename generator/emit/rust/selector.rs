//! The enum of a multiplexer's inputs, and the methods that choose one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::{self, Doc};
use super::index;
use super::syntax::{decimal, hex, ident, printable, unsigned};
use crate::base::number::low_bits;
use crate::model::Input;
use crate::plan::{Module, PlannedField, PlannedSelector, Slot, ValueType, names};

pub fn selector(planned: &PlannedSelector, module: &Module) -> TokenStream {
    // The multiplexer stands above the number, so that no two variants have one discriminant.
    let tag = |input: &Input| (input.multiplexer as u64) << 8 | input.number;
    let doc = |input: &Input| {
        let multiplexer = &planned.constants[input.multiplexer];
        Doc::new(format!("{}: input {} of `{multiplexer}`.", docs::code(input.name), input.number))
    };
    let named =
        Vec::from_iter(planned.variants.iter().map(|it| ident(it)).zip(&planned.selector.inputs));
    let (mut variants, mut aliases, mut arms) = (Vec::new(), Vec::new(), Vec::new());
    for same_input in named.chunk_by(|a, b| tag(a.1) == tag(b.1)) {
        let (variant, input) = &same_input[0];
        let (own_doc, tag, number) = (doc(input), decimal(tag(input)), decimal(input.number));
        variants.push(quote!(#own_doc #variant = #tag));
        arms.push(quote!(#number => Some(Self::#variant)));
        aliases.extend(same_input[1..].iter().map(|(alias, input)| {
            let doc = doc(input);
            quote! {
                #doc #[allow(non_upper_case_globals, reason = "it stands for a variant")]
                pub const #alias: Self = Self::#variant;
            }
        }));
    }
    let multiplexers = Vec::from_iter(planned.constants.iter().map(|it| ident(it)));
    let (multiplexer, from_bits) = match &multiplexers[..] {
        [only] => (
            quote!(crate::#only),
            quote! {
                /// The input with this number.
                #[inline]
                pub const fn from_bits(bits: u8) -> Option<Self> { match bits { #(#arms,)* _ => None } }
            },
        ),
        _ => (quote!([#(crate::#multiplexers),*][self as usize >> 8]), quote!()),
    };
    let (name, handle) = (ident(&planned.selector.name), ident(&module.blocks[0].ident.name));
    let choosers =
        planned.users.iter().map(|(at, slots)| chooser(planned, &module.values[*at], slots));
    let printable = printable();
    quote! {
        /// An input that can be chosen. One that no source names is not listed.
        #[derive(Clone, Copy, PartialEq, Eq)]
        #printable
        #[non_exhaustive]
        #[repr(u16)]
        pub enum #name { #(#variants,)* }

        impl #name {
            #(#aliases)*

            /// Its number at its multiplexer.
            #[inline(always)]
            pub const fn bits(self) -> u8 { self as u8 }

            /// The multiplexer that has this input.
            #[inline(always)]
            pub const fn multiplexer(self) -> #handle { #multiplexer }

            #from_bits
        }

        #(#choosers)*
    }
}

/// The methods by which a register's value gives and takes an input by name.
fn chooser(planned: &PlannedSelector, value: &ValueType, slots: &[Slot]) -> TokenStream {
    let (name, stem) = (ident(&planned.selector.name), names::stem(&planned.selector.name));
    let indexes = Vec::from_iter(slots.iter().map(|slot| slot.index));
    let check = planned.is_indexed.then(|| index::check(&stem, &indexes)).into_iter();
    let (index, let_shift) =
        (planned.is_indexed.then(|| quote!(, n: usize)), index::let_shift(slots));
    let prologue = quote!(#(#check;)* #let_shift);
    let (mask, word) = (hex(low_bits(planned.width), 4), unsigned(value.size));
    let (number, bits) = match value.size {
        8 => (quote!((self.0 >> shift) & #mask), quote!(value.bits())),
        _ => (quote!(((self.0 >> shift) & #mask) as u8), quote!((value.bits() as #word))),
    };
    let field = docs::code(&planned.selector.field);
    let getter = (planned.constants.len() == 1).then(|| {
        let (doc, getter) = (Doc::new(format!("{field} by name.")), ident(&stem));
        quote! {
            #doc #[inline(always)] #[track_caller]
            pub const fn #getter(self #index) -> Option<#name> { #prologue #name::from_bits(#number) }
        }
    });
    let mut doc = Doc::new(format!("Sets {field} by name."));
    if getter.is_none() {
        doc.paragraph(format!(
            "Storing the value panics unless the register is one of the input's own \
             [multiplexer]({name}::multiplexer). At another, the same number means another input."
        ));
    }
    let last = decimal(1 + u8::from(value.keeps_state));
    let remember = value.input.is_some().then(|| quote!(self.#last = Some(value);));
    let remembered = value.input.is_some().then(|| {
        quote! {
            /// The input that was chosen by name, unless a number has replaced it since.
            #[inline(always)]
            const fn _input(self) -> Option<#name> {
                #prologue
                match self.#last { Some(input) if #number == input.bits() => Some(input), _ => None }
            }
        }
    });
    let setter = format_ident!("with_{stem}");
    let has_setter = |it: &PlannedField| it.field.info.name == slots[0].name && it.setter.is_some();
    let setter = value.fields.iter().any(has_setter).then(|| {
        quote! {
            #doc #[must_use] #[inline(always)] #[track_caller]
            pub const fn #setter(mut self #index, value: #name) -> Self {
                #prologue
                self.0 = (self.0 & !(#mask << shift)) | (#bits << shift);
                #remember
                self
            }
        }
    });
    let value = ident(&value.ident.name);
    quote!(impl #value { #getter #setter #remembered })
}
