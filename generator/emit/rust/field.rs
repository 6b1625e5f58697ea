//! A field's getter, setter and flag constant.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::syntax::{cast, decimal, excuse_name, hex, ident, integer};
use crate::base::number::low_bits;
use crate::config::Descriptions;
use crate::model::Field;
use crate::plan::{FieldType, Method, Module, PlannedField, ValueType, integer_bits};
use crate::view::prose::{read_effect, write_effect};

const STARTS_ACTION: &str = "Clearing it starts an action, so `Flags::ALL` and `Flags::set_in` \
    leave it out: name it to `clear`, or use its setter.";

pub fn items(
    planned: &PlannedField,
    value: &ValueType,
    module: &Module,
    descriptions: Descriptions,
) -> TokenStream {
    let code = Code { field: planned.field, size: value.size, module };
    // The first method carries the docs, and the other points to it.
    let info = &planned.field.info;
    let vendor_names = [Some(&info.name), info.vendor_name.as_ref()].into_iter().flatten();
    let first = planned.getter.as_ref().or(planned.setter.as_ref()).map_or("", |m| &m.name);
    let aliases = docs::aliases(first, vendor_names.map(|name| &**name));
    let doc = doc(planned, value, descriptions);
    let mut doc = Some(quote!(#doc #aliases));

    let mut items = TokenStream::new();
    if let Some(getter) = &planned.getter {
        let (doc, name) = (doc.take(), ident(&getter.name));
        let excuse = excuse_name(&getter.name);
        let (ty, body) = (code.signature_type(getter), code.get(getter.ty));
        items.extend(
            quote!(#doc #[inline(always)] #excuse pub const fn #name(self) -> #ty { #body }),
        );
    }
    if let Some(setter) = &planned.setter {
        let doc = doc.unwrap_or_else(|| {
            let doc = Doc::new(format!("Sets [`{first}`](Self::{first}())."));
            quote!(#doc)
        });
        let (name, ty, body) =
            (ident(&setter.name), code.signature_type(setter), code.set(setter.ty));
        items.extend(quote! {
            #doc
            #[must_use]
            #[inline(always)]
            pub const fn #name(self, value: #ty) -> Self { #body }
        });
    }
    if let Some(flag) = &planned.flag {
        let mut doc = Doc::new(format!("Names [`{first}`](Self::{first}()) to `clear`."));
        if planned.field.clear_starts_action {
            doc.paragraph(STARTS_ACTION);
        }
        let (name, mask) = (ident(flag), hex(planned.field.mask(), value.size));
        items.extend(quote!(#doc pub const #name: crate::Flags<Self> = crate::Flags(#mask);));
    }
    items
}

/// Spells out the expressions for one field. They hold no needless shift, mask or cast, which
/// clippy would report and an unoptimised build would run.
struct Code<'a> {
    field: &'a Field,
    size: u32,
    module: &'a Module<'a>,
}

impl Code<'_> {
    fn ty(&self, ty: FieldType) -> proc_macro2::Ident {
        match ty {
            FieldType::Bool => ident("bool"),
            FieldType::Integer(bits) => integer(bits),
            FieldType::Enum(at) => ident(&self.module.enums[at].ident.name),
        }
    }

    fn signature_type(&self, method: &Method) -> proc_macro2::Ident {
        method.enum_alias.as_deref().map_or_else(|| self.ty(method.ty), ident)
    }

    fn get(&self, ty: FieldType) -> TokenStream {
        let Field { offset, width, .. } = *self.field;
        if ty == FieldType::Bool {
            let mask = hex(self.field.mask(), self.size);
            return quote!(self.0 & #mask != 0);
        }
        let (shift, mask, bits) =
            (decimal(offset.into()), hex(low_bits(width), 4), integer_bits(width));
        let shifted = if offset == 0 { quote!(self.0) } else { quote!((self.0 >> #shift)) };
        let needs_mask = offset + width < self.size && width < bits;
        let masked = if needs_mask { quote!((#shifted & #mask)) } else { shifted };
        let number = unwrapped(cast(masked, self.size, bits));
        match ty {
            FieldType::Enum(_) => {
                let name = self.ty(ty);
                quote!(#name::from_bits(#number))
            }
            _ => number,
        }
    }

    fn set(&self, ty: FieldType) -> TokenStream {
        let Field { offset, width, write_range, .. } = *self.field;
        let bits = integer_bits(width);
        let (mut value, may_be_too_wide) = match ty {
            FieldType::Bool => (quote!(value), false),
            FieldType::Integer(_) => (quote!(value), true),
            FieldType::Enum(at) => {
                (quote!(value.bits()), self.module.enums[at].layout.other.is_some())
            }
        };
        let range = write_range.filter(|&(min, max)| min > 0 || max < low_bits(width));
        if let (Some((min, max)), FieldType::Integer(_)) = (range, ty) {
            let within = ident(&format!("within_u{bits}"));
            let [min, max] = [min, max].map(|bound| decimal(bound.min(low_bits(width))));
            value = quote!(crate::checks::#within(#value, #min, #max));
        }
        if may_be_too_wide && width < bits {
            let (fit, mask) = (ident(&format!("fit_u{bits}")), hex(low_bits(width), 4));
            value = quote!(crate::checks::#fit(#value, #mask));
        }
        if width == self.size {
            return quote!(Self(#value));
        }
        let widened = cast(value, if ty == FieldType::Bool { 1 } else { bits }, self.size);
        let (shift, mask) = (decimal(offset.into()), hex(self.field.mask(), self.size));
        let placed = if offset == 0 { widened } else { quote!((#widened << #shift)) };
        quote!(Self((self.0 & !#mask) | #placed))
    }
}

/// The expression without the parentheses around the whole of it.
fn unwrapped(expression: TokenStream) -> TokenStream {
    let mut trees = expression.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(proc_macro2::TokenTree::Group(group)), None) => group.stream(),
        _ => expression,
    }
}

fn doc(planned: &PlannedField, value: &ValueType, descriptions: Descriptions) -> Doc {
    let field = planned.field;
    let text = descriptions.text(&field.info.description);
    let bits = match field.width {
        1 => format!("Bit {}", field.offset),
        width => format!("Bits {}:{}", field.offset + width - 1, field.offset),
    };
    let mut facts = vec![format!("{bits}, {}.", field.access.as_str())];
    facts.extend(
        [write_effect(field.write_effect), read_effect(field.read_effect)].map(String::from),
    );
    if planned.flag.is_some() && field.clear_starts_action {
        facts.push(STARTS_ACTION.to_owned());
    }
    facts.extend(field.write_range.map(|(min, max)| format!("Write {min} to {max}.")));
    if planned.sources.len() < value.sites.len() {
        let places = planned.sources.iter().map(|&(at, _)| &value.sites[at].place);
        facts.push(format!("**Only in** {}.", docs::places(places)));
    }
    facts.retain(|fact| !fact.is_empty());
    let facts = facts.join(" ");

    let stop = if text.is_empty() || text.ends_with(['.', ':', '?', '!']) { "" } else { "." };
    let mut doc = Doc::new(format!("{text}{stop} {facts}").trim_start());
    if field.width == 1 {
        doc.lines(meanings(field, descriptions));
    }
    for (place, text) in other_descriptions(planned, value, descriptions) {
        doc.paragraph(format!("In {place}: {text}"));
    }
    doc.notes(planned.sources.iter().flat_map(|(_, field)| &field.info.notes));
    doc
}

/// What `false` and `true` mean, as list items.
fn meanings(field: &Field, descriptions: Descriptions) -> Vec<String> {
    let mut lines = Vec::new();
    for set in &field.enums {
        let usage = match set.usage {
            crate::model::Usage::ReadWrite => "",
            crate::model::Usage::Read => " (read)",
            crate::model::Usage::Write => " (written)",
        };
        for (bit, name) in [(0, "false"), (1, "true")] {
            let listed =
                set.values.iter().find(|value| value.matches(bit)).map(|value| &value.info);
            let Some(info) = listed.or(set.default.as_ref()) else { continue };
            let mut text = descriptions.text(&info.description);
            if text.is_empty() && info.name.contains(char::is_alphabetic) {
                text = docs::code(&info.name);
            }
            if !text.is_empty() {
                lines.push(format!("- `{name}`{usage}: {text}"));
            }
        }
    }
    lines
}

/// What the other registers of the type say about the field, where more than their index differs.
fn other_descriptions(
    planned: &PlannedField,
    value: &ValueType,
    descriptions: Descriptions,
) -> Vec<(String, String)> {
    let gist_at = |at: usize, field: &Field| {
        let meanings = field.enums.iter().filter(|_| field.width == 1).flat_map(|set| &set.values);
        let texts = meanings.map(|value| &value.info.description).chain([&field.info.description]);
        texts.map(|text| docs::gist(text, &value.sites[at].place.path)).collect::<Vec<_>>()
    };
    let mut seen = std::collections::HashSet::from([gist_at(planned.sources[0].0, planned.field)]);
    let mut previous = planned.field;
    let mut others = Vec::new();
    for &(at, field) in &planned.sources {
        let is_repeat = std::ptr::eq::<Field>(field, previous);
        previous = field;
        if is_repeat || !seen.insert(gist_at(at, field)) {
            continue;
        }
        let meanings = if field.width == 1 { meanings(field, descriptions) } else { Vec::new() };
        let mut parts = vec![descriptions.text(&field.info.description)];
        parts.extend(meanings.iter().map(|item| item.trim_start_matches("- ").to_owned()));
        parts.retain(|part| !part.is_empty());
        if !parts.is_empty() {
            others.push((docs::code(&value.sites[at].place.path), parts.join("; ")));
        }
    }
    others
}
