//! Fields and their named values.

use heck::ToLowerCamelCase;

use super::alone;
use super::xml::{Xml, identifier};
use crate::model::{
    Access, Enumeration, Field, ReadEffect, Register, Supplement, Usage, View, WriteEffect,
};
use crate::plan::{Variants, variant_names};
use crate::query::prose::pattern;

pub fn access(access: Access) -> String {
    access.as_str().replace("-once", "Once")
}

pub fn write_effect(effect: WriteEffect) -> String {
    if effect == WriteEffect::Store {
        "modify".into()
    } else {
        effect.as_str().to_lower_camel_case()
    }
}

pub fn read_action(effect: ReadEffect) -> Option<&'static str> {
    match effect {
        ReadEffect::None => None,
        ReadEffect::Minor => Some("modifyExternal"),
        ReadEffect::Consume => Some("modify"),
        ReadEffect::Clear | ReadEffect::Set => Some(effect.as_str()),
    }
}

/// `inherited` is the read effect that is written for the register.
pub fn list(register: &Register, inherited: ReadEffect, variants: &Variants) -> Xml {
    let mut list = Xml::default();
    for field in register.fields.iter() {
        list.element("field", &children(field, register, inherited, variants));
    }
    list
}

/// A field inherits what it does not state, so it contradicts its register where it must.
fn children(field: &Field, register: &Register, inherited: ReadEffect, variants: &Variants) -> Xml {
    let is_unsaid = field.read_effect == ReadEffect::Minor
        || (field.read_effect == ReadEffect::None && inherited != ReadEffect::None);
    let mut xml = Xml::of(&Supplement {
        read_effect: is_unsaid.then_some(field.read_effect),
        clear_starts_action: field.clear_starts_action,
        signed: field.is_signed,
        set_while_idle: field.is_set_while_idle,
        inference: field.inference,
        views: field.views.iter().map(View::of).collect(),
        ..alone(&field.info)
    });
    xml.value("name", identifier(&field.info.name));
    xml.prose("description", &field.info.description);
    xml.value("bitOffset", field.offset);
    xml.value("bitWidth", field.width);
    xml.value("access", access(field.access));
    if [field.write_effect, register.write_effect] != [WriteEffect::Store; 2] {
        xml.value("modifiedWriteValues", write_effect(field.write_effect));
    }
    let mut constraint = Xml::default();
    match field.write_range.filter(|_| !field.write_as_read) {
        Some((least, most)) => constraint
            .value("range", format_args!("<minimum>{least}</minimum><maximum>{most}</maximum>")),
        None if field.write_as_read || register.write_as_read => {
            constraint.value("writeAsRead", field.write_as_read);
        }
        None => {}
    }
    xml.element("writeConstraint", &constraint);
    xml.optional("readAction", read_action(field.read_effect));
    for set in &field.enums {
        xml.element("enumeratedValues", &values(field, set, variants));
    }
    xml
}

/// Each has the name of its variant, or the one that it would get.
fn values(field: &Field, set: &Enumeration, variants: &Variants) -> Xml {
    let (mut names, other) = variant_names(field, set);
    let mut written = set.clone();
    for (value, name) in written.values.iter_mut().zip(&mut names) {
        if let Some(variant) = variants.of(field, set).and_then(|it| it.name_of(value)) {
            variant.clone_into(name);
        }
        (value.info.name, value.info.vendor_name) = (name.as_str().into(), None);
    }
    let mut list = Xml::of(&Supplement {
        type_name: set.type_name.clone(),
        replaces_bool: set.replaces_bool,
        only_text: set.is_only_text,
        inferred_values: set.is_inferred,
        chosen_names: (field.width > 1 || set.replaces_bool)
            && variant_names(field, &written).0 != names,
        ..Supplement::default()
    });
    list.optional("name", set.type_name.as_deref().map(identifier));
    list.optional("usage", Some(set.usage).filter(|usage| *usage != Usage::ReadWrite));
    let listed = written.values.iter().map(|value| {
        let bits = pattern(value.value, value.dont_care, field.width).replace("0b", "#");
        (&*value.info.name, &value.info, ("value", bits))
    });
    let default = set.default.iter().map(|info| (&*other, info, ("isDefault", "true".into())));
    for (name, info, (tag, value)) in listed.chain(default) {
        let mut xml = Xml::default();
        xml.value("name", name);
        xml.prose("description", &info.description);
        xml.value(tag, value);
        list.element("enumeratedValue", &xml);
    }
    list
}
