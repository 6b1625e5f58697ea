//! What firmware can tell about a register's type: everything but its place, reset value and text.

use std::sync::Arc;

use super::variant_names::variant_names;
use crate::model::{Access, Enumeration, Field, ReadEffect, Register, Text, WriteEffect, low_bits};

/// Which of read, write and modify a register offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    ReadOnly,
    WriteOnly,
    ReadWrite,
    NoModify,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: u32,
    pub mode: Mode,
    /// The effect on a register that has no fields.
    pub write_effect: WriteEffect,
    /// Sorted by position.
    pub fields: Vec<FieldLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldLayout {
    pub name: Text,
    pub offset: u32,
    pub width: u32,
    pub access: Access,
    pub write_effect: WriteEffect,
    pub read_effect: ReadEffect,
    pub write_range: Option<(u64, u64)>,
    pub read: Option<Arc<EnumLayout>>,
    pub write: Option<Arc<EnumLayout>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct EnumLayout {
    pub chosen_name: Option<Text>,
    pub width: u32,
    /// In the order in which they are tried: by the number of don't-care bits, then by value.
    pub variants: Vec<Variant>,
    /// The variant for the patterns that are not listed, if there are any.
    pub other: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: String,
    pub value: u64,
    pub dont_care: u64,
    /// What writing it stores: its lowest pattern that reads back as this variant.
    pub written: u64,
}

impl Layout {
    pub fn of(register: &Register) -> Self {
        let mut fields: Vec<_> = register.fields.iter().map(FieldLayout::of).collect();
        fields.sort_by(|a, b| a.key().cmp(&b.key()));
        let write_effect =
            if fields.is_empty() { register.write_effect } else { WriteEffect::Store };
        Self { size: register.size, mode: Mode::of(register), write_effect, fields }
    }

    /// The layout that serves both, if they agree on most fields and the rest are just missing
    /// from one of them.
    pub fn join(self: &Arc<Self>, other: &Arc<Self>) -> Option<Arc<Self>> {
        if self == other {
            return Some(self.clone());
        }
        if (self.size, self.mode, self.write_effect) != (other.size, other.mode, other.write_effect)
        {
            return None;
        }
        let (ours, theirs) = (self.missing_from(other)?, other.missing_from(self)?);
        if self.fields.len() - ours.len() <= ours.len() + theirs.len() {
            return None;
        }
        let mut joined = Self::clone(self);
        joined.fields.extend(theirs.into_iter().cloned());
        joined.fields.sort_by(|a, b| a.key().cmp(&b.key()));
        Some(Arc::new(joined))
    }

    /// The fields that `other` lacks, or `None` if having one of them would harm `other`.
    fn missing_from(&self, other: &Self) -> Option<Vec<&FieldLayout>> {
        let missing: Vec<_> =
            self.fields.iter().filter(|field| !other.fields.contains(field)).collect();
        let harms = |field: &&FieldLayout| {
            // Sparing such a field would write 1 to the other's reserved bits.
            field.write_effect.harmless_bit() == Some(true)
                || other.fields.iter().any(|f| f.name == field.name || f.mask() & field.mask() != 0)
        };
        (!missing.iter().any(harms)).then_some(missing)
    }

    /// The layout with `index` taken off the end of the fields' names: `PRI7` becomes `PRI`.
    pub fn without_index(&self, index: u64) -> Self {
        let (mut layout, index) = (self.clone(), index.to_string());
        for field in &mut layout.fields {
            let name = field.name.trim_end_matches(|c: char| c.is_ascii_digit());
            if !name.is_empty() && field.name[name.len()..] == index {
                field.name = name.into();
            }
        }
        layout
    }
}

impl Mode {
    fn of(register: &Register) -> Self {
        let harms_modify = |read: ReadEffect, write: WriteEffect| {
            read.loses_data() || matches!(write, WriteEffect::Clear | WriteEffect::Set)
        };
        let no_modify = register.forbids_modify
            || harms_modify(register.read_effect, register.write_effect)
            || register.fields.iter().any(|f| harms_modify(f.read_effect, f.write_effect));
        match (register.access.readable(), register.access.writable()) {
            (_, false) => Self::ReadOnly,
            (false, true) => Self::WriteOnly,
            (true, true) if no_modify => Self::NoModify,
            (true, true) => Self::ReadWrite,
        }
    }
}

impl FieldLayout {
    fn of(field: &Field) -> Self {
        let layout = |set| EnumLayout::of(field, set).map(Arc::new);
        let read = field.read_enum().and_then(layout);
        let is_same =
            field.read_enum().map(std::ptr::from_ref) == field.write_enum().map(std::ptr::from_ref);
        let write = if is_same { read.clone() } else { field.write_enum().and_then(layout) };
        Self {
            name: field.info.name.clone(),
            offset: field.offset,
            width: field.width,
            access: field.access,
            write_effect: field.write_effect,
            read_effect: field.read_effect,
            write_range: field.write_range,
            read,
            write,
        }
    }

    pub fn mask(&self) -> u64 {
        low_bits(self.width) << self.offset
    }

    fn key(&self) -> (u32, u32, &str) {
        (self.offset, self.width, &self.name)
    }
}

impl EnumLayout {
    /// One-bit fields are `bool`, and a list with no values names nothing.
    fn of(field: &Field, set: &Enumeration) -> Option<Self> {
        if field.width == 1 || set.values.is_empty() {
            return None;
        }
        let (names, other) = variant_names(field, set);
        let mut variants: Vec<_> = names
            .into_iter()
            .zip(&set.values)
            .map(|(name, value)| Variant {
                name,
                value: value.value,
                dont_care: value.dont_care & low_bits(field.width),
                written: value.value,
            })
            .collect();
        variants.sort_by_key(|variant| {
            (variant.dont_care.count_ones(), variant.value, variant.dont_care)
        });
        let variants = without_shadowed(variants);
        let other = (!covers_everything(&variants, field.width)).then_some(other);
        Some(Self { chosen_name: set.type_name.clone(), width: field.width, variants, other })
    }
}

/// Gives each variant a pattern of its own to write. One whose patterns all read as earlier
/// variants could neither be read nor written, and is left out.
fn without_shadowed(variants: Vec<Variant>) -> Vec<Variant> {
    let mut kept: Vec<Variant> = Vec::new();
    for mut variant in variants {
        let free = variant.dont_care;
        // Counts through the don't-care bits alone.
        let next = |bits: &u64| Some(bits.wrapping_sub(free) & free).filter(|&bits| bits != 0);
        let mut patterns =
            std::iter::successors(Some(0), next).map(|bits| variant.value | bits).take(1 << 16);
        if let Some(own) = patterns.find(|&bits| free == 0 || !kept.iter().any(|v| v.matches(bits)))
        {
            variant.written = own;
            kept.push(variant);
        }
    }
    kept
}

impl Variant {
    /// The value in decimal or, where some bits do not matter, in binary with an `x` for each.
    pub fn pattern(&self, width: u32) -> String {
        if self.dont_care == 0 {
            return self.value.to_string();
        }
        let digit = |bit: u32| match (self.dont_care >> bit & 1, self.value >> bit & 1) {
            (1, _) => 'x',
            (_, 1) => '1',
            _ => '0',
        };
        format!("0b{}", (0..width).rev().map(digit).collect::<String>())
    }

    fn matches(&self, bits: u64) -> bool {
        bits & !self.dont_care == self.value
    }
}

/// Wide fields are taken to have gaps, which at worst gives them a variant that is never read.
fn covers_everything(variants: &[Variant], width: u32) -> bool {
    if variants.iter().all(|variant| variant.dont_care == 0) {
        return variants.len() as u128 == 1 << width;
    }
    width <= 10 && (0..=low_bits(width)).all(|bits| variants.iter().any(|v| v.matches(bits)))
}
