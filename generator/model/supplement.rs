//! What the model knows of an item, and the SVD format cannot say.
//!
//! An exported SVD has it as JSON in a `<?pacsmith …?>` instruction, which other tools pass over.
//! Users store such files, so keys are only ever added.

use serde::{Deserialize, Serialize};

use super::{
    Device, Element, EnumValue, Enumeration, Field, Format, Inference, Info, ReadEffect, Register,
    Subscript, Text, WriteEffect,
};
use crate::base::number::low_bits;

pub const SUPPLEMENT_TARGET: &str = "pacsmith";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Supplement {
    /// A name that the schema does not allow.
    pub name: Option<Text>,
    /// For an element that is written by itself.
    pub element: Option<Box<Element>>,
    /// For all the elements of an array.
    pub subscript: Option<Subscript>,
    pub type_name: Option<Text>,
    pub read_effect: Option<ReadEffect>,
    pub write_from: Option<u64>,
    pub forbid_modify: bool,
    pub keeps_modify: bool,
    pub unplaced_effect: Option<WriteEffect>,
    pub inference: Inference,
    pub clear_starts_action: bool,
    pub signed: bool,
    pub set_while_idle: bool,
    pub views: Vec<View>,
    pub replaces_bool: bool,
    pub only_text: bool,
    pub inferred_values: bool,
    /// The values' names count as a fix's, though some only seem to repeat their number.
    pub chosen_names: bool,
    /// The rest is the device's.
    pub format: Option<Format>,
    pub has_profile: bool,
    /// These stand in for a `<cpu>`, which would need facts that are not known.
    pub core: Option<Text>,
    pub big_endian: bool,
    /// The interrupts that a peripheral lists only because the format has no other place for them.
    pub unowned_interrupts: Vec<u32>,
}

/// One of `Field::views`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct View {
    name: Text,
    description: Text,
    width: u32,
    signed: bool,
    type_name: Option<Text>,
    values: Vec<(u64, Text)>,
}

impl View {
    pub fn of(view: &Field) -> Self {
        let Field { info, width, is_signed, enums, .. } = view;
        Self {
            name: info.name.clone(),
            description: info.description.clone(),
            width: *width,
            signed: *is_signed,
            type_name: enums.first().and_then(|set| set.type_name.clone()),
            values: view.values().map(|it| (it.value, it.info.name.clone())).collect(),
        }
    }

    /// `None` if someone has edited it into one that cannot be.
    fn beside(&self, field: &Field) -> Option<Field> {
        let values = self.values.iter().map(|(value, name)| EnumValue::named(name, *value));
        let values = Vec::from_iter(values);
        let fits = (1..=64_u32.saturating_sub(field.offset)).contains(&self.width)
            && values.is_sorted_by(|a, b| a.value < b.value)
            && values.iter().all(|it| it.value <= low_bits(self.width));
        let (type_name, replaces_bool) = (self.type_name.clone(), true);
        let set = Enumeration { type_name, replaces_bool, values, ..Enumeration::default() };
        fits.then(|| Field {
            width: self.width,
            is_signed: self.signed,
            enums: Vec::from_iter((!set.values.is_empty()).then(|| set.into())),
            ..field.view(Info::new(&self.name, &self.description))
        })
    }
}

impl Supplement {
    pub fn complete_info(&self, info: &mut Info) {
        info.name = self.name.clone().unwrap_or_else(|| info.name.clone());
        info.element = self.element.clone().or(info.element.take());
        if let Some((element, subscript)) = info.element.as_mut().zip(self.subscript) {
            element.subscript = subscript;
        }
    }

    pub fn complete_register(&self, register: &mut Register) {
        register.read_effect = self.read_effect.unwrap_or(register.read_effect);
        (register.write_from, register.forbids_modify) = (self.write_from, self.forbid_modify);
        register.keeps_modify = self.keeps_modify;
        (register.unplaced_effect, register.inference) = (self.unplaced_effect, self.inference);
    }

    pub fn complete_field(&self, field: &mut Field) {
        field.read_effect = self.read_effect.unwrap_or(field.read_effect);
        (field.clear_starts_action, field.is_signed) = (self.clear_starts_action, self.signed);
        (field.inference, field.is_set_while_idle) = (self.inference, self.set_while_idle);
        field.views = self.views.iter().filter_map(|view| view.beside(field)).collect();
    }

    pub fn complete_enumeration(&self, set: &mut Enumeration) {
        (set.type_name, set.replaces_bool) = (self.type_name.clone(), self.replaces_bool);
        (set.is_only_text, set.is_inferred) = (self.only_text, self.inferred_values);
        for value in set.values.iter_mut().filter(|_| self.chosen_names) {
            value.info.vendor_name = Some(value.info.name.clone());
        }
    }

    pub fn complete_device(&self, device: &mut Device) {
        self.complete_info(&mut device.info);
        (device.format, device.has_profile) = (self.format.unwrap_or_default(), self.has_profile);
        let unowned =
            device.interrupts.iter_mut().filter(|it| self.unowned_interrupts.contains(&it.number));
        unowned.for_each(|interrupt| interrupt.peripheral = Text::default());
        if device.cpu.name.is_empty() {
            device.cpu.name = self.core.clone().unwrap_or_default();
            device.cpu.big_endian |= self.big_endian;
        }
    }
}
