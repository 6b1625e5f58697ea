//! The enum of a field's named values.

use std::collections::{HashMap, HashSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::syntax::{decimal, hex, ident, integer};
use crate::base::number::low_bits;
use crate::config::Descriptions;
use crate::plan::{EnumLayout, EnumType, integer_bits};
use crate::view::prose;

/// The attributes that let an enum print by name.
pub fn printing() -> TokenStream {
    quote! {
        #[cfg_attr(feature = "debug", derive(Debug))]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    }
}

pub fn items(set: &EnumType, descriptions: Descriptions) -> TokenStream {
    let EnumLayout { width, variants, other, .. } = &*set.layout;
    let (name, bits) = (ident(&set.ident.name), integer(integer_bits(*width)));
    let doc = Doc::new(descriptions.headline(&set.field.info.name, &set.field.info.description));
    let names: Vec<_> = variants.iter().map(|variant| ident(&variant.name)).collect();
    let values: Vec<_> = variants.iter().map(|variant| decimal(variant.written)).collect();
    let sources = set.values.values.iter();
    let sources: HashMap<_, _> =
        sources.map(|each| ((each.value, each.dont_care & low_bits(*width)), &each.info)).collect();
    let mut others = HashMap::<_, Vec<_>>::new();
    for (field, values) in &set.also {
        for each in &values.values {
            let pattern = (each.value, each.dont_care & low_bits(*width));
            others.entry(pattern).or_default().push((field, &each.info));
        }
    }
    let variant_docs = variants.iter().map(|variant| {
        let info = sources[&(variant.value, variant.dont_care)];
        let pattern = prose::pattern(variant.value, variant.dont_care, *width);
        let mut doc = Doc::new(descriptions.headline(&pattern, &info.description));
        let mut seen = HashSet::from([docs::gist(&info.description, &set.field.info.name)]);
        for (field, other) in others.get(&(variant.value, variant.dont_care)).into_iter().flatten()
        {
            let text = descriptions.text(&other.description);
            if seen.insert(docs::gist(&other.description, &field.info.name)) && !text.is_empty() {
                doc.paragraph(format!("In {}: {text}", docs::code(&field.info.name)));
            }
        }
        doc.notes(&info.notes);
        let vendor_name = &**info.vendor_name.as_ref().unwrap_or(&info.name);
        // Binary digits are already in the text, and nobody searches for them.
        let searched = Some(vendor_name).filter(|name| name.contains(char::is_alphabetic));
        let aliases = docs::aliases(&variant.name, searched);
        let note = set
            .layout
            .constant(variant.written)
            .map(|right| format!("the name is wrong for this pattern: use `{name}::{right}`"));
        let note = note.into_iter();
        quote!(#doc #aliases #(#[deprecated = #note])*)
    });
    let printing = printing();
    let from_bits = from_bits(&set.layout);
    let other_name = other.as_deref().map(ident);
    let other = other_name.as_ref().map(|other| {
        let default = set.values.default.as_ref();
        let mut doc = Doc::new(descriptions.text(default.map_or("", |info| &info.description)));
        doc.paragraph("Any other pattern.");
        let taken: HashSet<u64> = variants.iter().map(|variant| variant.written).collect();
        let tag = decimal((0..).find(|tag| !taken.contains(tag)).unwrap_or_default());
        quote!(#doc #other(#bits) = #tag,)
    });
    let other_name = other_name.into_iter();
    let constants = set.layout.constants.iter().map(|(value, name)| {
        let (doc, name, value) = (Doc::new(format!("`{value}`")), ident(name), decimal(*value));
        quote! {
            #doc
            #[allow(non_upper_case_globals, reason = "it stands for a variant")]
            pub const #name: Self = Self::from_bits(#value);
        }
    });
    quote! {
        #doc
        #[derive(Clone, Copy, PartialEq, Eq)]
        #printing
        #[repr(#bits)]
        pub enum #name { #(#variant_docs #names = #values,)* #other }
        enum_bits!(#name, #bits #(, #other_name)*);
        impl #name {
            #(#constants)*
            #[doc = " What the field's bits mean. Bits above the field are ignored."]
            #[inline(always)]
            pub const fn from_bits(bits: #bits) -> Self { #from_bits }
        }
    }
}

fn from_bits(layout: &EnumLayout) -> TokenStream {
    let field_mask = low_bits(layout.width);
    let mut variants: Vec<_> = layout.variants.iter().collect();
    let last = match &layout.other {
        Some(other) => {
            let other = ident(other);
            quote!(other => Self::#other(other))
        }
        None => {
            let name = ident(&variants.pop().expect("an enum has a variant").name);
            if variants.is_empty() {
                return quote!(let _ = bits; Self::#name);
            }
            quote!(_ => Self::#name)
        }
    };
    let arms = variants.iter().map(|variant| {
        let (name, value) = (ident(&variant.name), decimal(variant.value));
        if variant.dont_care == 0 {
            return quote!(#value => Self::#name,);
        }
        let cared = hex(field_mask & !variant.dont_care, 4);
        quote!(other if other & #cared == #value => Self::#name,)
    });
    let mask = hex(field_mask, 4);
    let is_whole = layout.width == integer_bits(layout.width);
    let bits = if is_whole { quote!(bits) } else { quote!(bits & #mask) };
    quote!(match #bits { #(#arms)* #last })
}
