//! The enum of a field's named values.

use foldhash::{HashMap, HashSet};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::docs::{self, Doc};
use super::syntax::{decimal, hex, ident, printable, ranges, unsigned};
use crate::base::number::low_bits;
use crate::base::sorting::distinct;
use crate::config::Descriptions;
use crate::model::Info;
use crate::plan::{EnumLayout, EnumType, integer_bits};
use crate::query::prose;

pub fn enum_type(set: &EnumType, descriptions: Descriptions) -> TokenStream {
    let EnumLayout { width, variants, other, .. } = &*set.layout;
    let (name, bits) = (ident(&set.ident.name), unsigned(integer_bits(*width)));
    let Info { name: field, description, .. } = &set.field.info;
    let mut doc = Doc::new(descriptions.headline(field, description));
    doc.paragraph(docs::provenance(set.values));
    let (printable, listed) = (printable(), listed_variants(set, descriptions));
    let other = other.as_deref().map(ident);
    let other_variant = other.as_ref().map(|other| {
        let default = set.values.default.as_ref();
        let mut doc = Doc::new(descriptions.text(default.map_or("", |info| &info.description)));
        doc.paragraph("Any other pattern. One that is listed, or too wide, panics when it is set.");
        let taken: HashSet<u64> = variants.iter().map(|variant| variant.written).collect();
        let tag = decimal((0..).find(|tag| !taken.contains(tag)).unwrap_or_default());
        quote!(#doc #other(#bits) = #tag,)
    });
    let other = other.map(|other| {
        let is_unlisted = is_unlisted(&set.layout);
        quote!(, #other(bits) if #is_unlisted)
    });
    let from_bits = from_bits(&set.layout);
    quote! {
        #doc
        #[derive(PartialEq)]
        #printable
        #[repr(#bits)]
        pub enum #name { #listed #other_variant }
        enum_bits!(#name, #bits #other);
        impl #name {
            /// What the field's bits mean. A number that does not fit the field panics.
            #[inline(always)] #[track_caller]
            pub const fn from_bits(bits: #bits) -> Self { #from_bits }
        }
    }
}

fn listed_variants(set: &EnumType, descriptions: Descriptions) -> TokenStream {
    let EnumLayout { width, variants, .. } = &*set.layout;
    // By pattern, what each field that uses the enum says of it. The enum's own field is first.
    let mut sources = HashMap::<_, Vec<_>>::default();
    for (field, values) in [&(set.field, set.values)].into_iter().chain(&set.also) {
        for each in &values.values {
            let pattern = (each.value, each.dont_care & low_bits(*width));
            sources.entry(pattern).or_default().push((&field.info.name, &each.info));
        }
    }
    let variants = variants.iter().map(|variant| {
        let sources = &sources[&(variant.value, variant.dont_care)];
        let (own_field, info) = sources[0];
        let pattern = prose::pattern(variant.value, variant.dont_care, *width);
        let mut doc = Doc::new(descriptions.headline(&pattern, &info.description));
        let mut seen = HashSet::from_iter([docs::gist(&info.description, own_field)]);
        for (field, other) in &sources[1..] {
            let text = descriptions.text(&other.description);
            if seen.insert(docs::gist(&other.description, field)) && !text.is_empty() {
                doc.paragraph(format!("In {}: {text}", docs::code(field)));
            }
        }
        doc.notes(&info.notes);
        let vendor_name = &**info.vendor_name.as_ref().unwrap_or(&info.name);
        // Binary digits are already in the text, and nobody searches for them.
        let names = [vendor_name].into_iter().chain(info.svd_name.as_deref());
        let searched = names.filter(|name| name.contains(char::is_alphabetic));
        let aliases = docs::aliases(&variant.name, searched);
        let (name, value) = (ident(&variant.name), decimal(variant.written));
        quote!(#doc #aliases #name = #value,)
    });
    variants.collect()
}

fn from_bits(EnumLayout { width, variants, other, .. }: &EnumLayout) -> TokenStream {
    let (last, others) = variants.split_last().expect("an enum has a variant");
    let (last, size) = (ident(&last.name), integer_bits(*width));
    let (fit, mask) = (format_ident!("fit_u{size}"), hex(low_bits(*width), 4));
    let bits = if *width == size { quote!(bits) } else { quote!(checks::#fit(bits, #mask)) };
    let (listed, rest) = match other.as_deref().map(ident) {
        Some(other) => (&variants[..], quote!(other => Self::#other(other))),
        None if others.is_empty() => return quote!(let _ = #bits; Self::#last),
        None => (others, quote!(_ => Self::#last)),
    };
    let arms = listed.iter().map(|variant| {
        let (name, value) = (ident(&variant.name), decimal(variant.value));
        if variant.dont_care == 0 {
            return quote!(#value => Self::#name);
        }
        let heeded = hex(low_bits(*width) & !variant.dont_care, 4);
        quote!(other if other & #heeded == #value => Self::#name)
    });
    quote!(match #bits { #(#arms,)* #rest })
}

/// The test that `bits` fits the field and is no variant's pattern. An unoptimised build makes far
/// less code of this than of `from_bits`.
fn is_unlisted(EnumLayout { width, variants, .. }: &EnumLayout) -> TokenStream {
    let (exact, loose): (Vec<_>, Vec<_>) = variants.iter().partition(|it| it.dont_care == 0);
    let all = hex(low_bits(*width), 4);
    let mut tests = Vec::from_iter((*width != integer_bits(*width)).then(|| quote!(bits <= #all)));
    let runs = ranges(&distinct(exact.iter().map(|it| it.value))).into_iter().map(|run| {
        let (first, last) = (decimal(run.0), decimal(run.1));
        if run.0 == run.1 { quote!(#first) } else { quote!(#first..=#last) }
    });
    tests.extend((!exact.is_empty()).then(|| quote!(!matches!(bits, #(#runs)|*))));
    tests.extend(loose.iter().map(|variant| {
        let heeded = hex(low_bits(*width) & !variant.dont_care, 4);
        let value = decimal(variant.value);
        quote!(bits & #heeded != #value)
    }));
    quote!(#(#tests)&&*)
}
