//! The `Interrupt` enum.

use quote::quote;

use super::docs::{self, Doc};
use super::part::{Content, Part};
use super::syntax::{decimal, ident, tokens};
use super::{Options, enums};
use crate::plan::Plan;

pub fn part(plan: &Plan, options: &Options) -> Part {
    let names: Vec<_> = plan.interrupts.iter().map(|planned| ident(&planned.ident)).collect();
    let numbers: Vec<_> =
        plan.interrupts.iter().map(|p| decimal(p.interrupt.number.into())).collect();
    let docs = plan.interrupts.iter().map(|planned| {
        let (info, number) = (&planned.interrupt.info, planned.interrupt.number);
        let mut doc =
            Doc::new(options.descriptions.headline(&format!("IRQ {number}"), &info.description));
        doc.notes(&info.notes);
        let vendor_names = [Some(&info.name), info.vendor_name.as_ref()].into_iter().flatten();
        let aliases = tokens(&docs::aliases(&planned.ident, vendor_names.map(|name| &**name)));
        quote!(#doc #aliases)
    });
    let (repr, number, from_number) = if names.is_empty() {
        (None, quote!(match self {}), quote!(let _ = number; None))
    } else {
        let arms = quote!(#(#numbers => Some(Self::#names),)*);
        (Some(quote!(#[repr(u16)])), quote!(self as u16), quote!(match number { #arms _ => None }))
    };
    let printing = tokens(enums::PRINTING);
    let file = quote! {
        #![doc = " The chip's interrupts."]

        #[doc = " An interrupt of this chip."]
        #[derive(Clone, Copy, PartialEq, Eq)]
        #printing
        #[allow(non_camel_case_types, reason = "a variant is named like its handler's symbol")]
        #[non_exhaustive]
        #repr
        pub enum Interrupt { #(#docs #names = #numbers,)* }

        impl Interrupt {
            #[doc = " Every interrupt, by number."]
            pub const ALL: &[Self] = &[#(Self::#names),*];

            #[doc = " The interrupt's number."]
            #[inline(always)]
            pub const fn number(self) -> u16 { #number }

            #[doc = " The interrupt with this number, if the chip has one."]
            #[inline]
            pub const fn from_number(number: u16) -> Option<Self> { #from_number }
        }
    };
    Part {
        files: vec![("src/irq.rs".to_owned(), Content::Rust(file))],
        root: quote!(
            mod irq;
            pub use irq::Interrupt;
        ),
        ..Part::default()
    }
}
