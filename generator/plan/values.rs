//! The types of registers' values: which registers share one, and what writing them must spare.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::layout::{FieldLayout, Layout, Mode};
use super::names::{self, Namespace};
use super::shape::{
    FieldType, FlagSet, Method, PlannedField, Site, TypeName, ValueType, integer_bits,
};
use crate::model::{Field, WriteEffect, low_bits};

/// The value types of one module.
#[derive(Default)]
pub struct Values<'a> {
    types: Vec<(Arc<Layout>, Vec<Site<'a>>)>,
    by_identity: HashMap<(Arc<Layout>, Start), usize>,
}

/// What `write` starts from in one register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    Unknown,
    Reset(u64),
    /// The register has no reset state, and a fix has said what to use instead.
    Chosen(u64),
}

impl<'a> Values<'a> {
    /// The index of the type of these registers. Registers with different names share a type
    /// only if their reset values agree too, so that each keeps its `RESET`.
    pub fn add(&mut self, layout: Arc<Layout>, sites: Vec<Site<'a>>) -> usize {
        let at = match common(sites.iter().map(start)) {
            Some(start) => {
                *self.by_identity.entry((layout.clone(), start)).or_insert(self.types.len())
            }
            None => self.types.len(),
        };
        match self.types.get_mut(at) {
            Some((_, known)) => known.extend(sites),
            None => self.types.push((layout, sites)),
        }
        at
    }

    /// The types, still without names, and with integers where enums will be.
    pub fn finish(self) -> Vec<(ValueType<'a>, Arc<Layout>)> {
        self.types.into_iter().map(|(layout, sites)| (value_type(&layout, sites), layout)).collect()
    }
}

fn common<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

impl Layout {
    /// The bits of the fields that `wanted` picks. A register without fields counts as one field.
    fn bits_where(&self, wanted: impl Fn(bool, WriteEffect) -> bool) -> u64 {
        let mut bits = 0;
        if self.fields.is_empty() && wanted(self.mode != Mode::ReadOnly, self.write_effect) {
            bits = low_bits(self.size);
        }
        let picked = self.fields.iter().filter(|f| wanted(f.access.writable(), f.write_effect));
        picked.fold(bits, |bits, field| bits | field.mask())
    }

    /// The bits for which writing `bit` does nothing, and writing the other one acts.
    fn spared_by(&self, bit: bool) -> u64 {
        self.bits_where(|_, effect| effect.harmless_bit() == Some(bit))
    }

    /// The bits that keep what is written to them.
    fn settings(&self) -> u64 {
        self.bits_where(|writable, effect| writable && effect == WriteEffect::Store)
    }
}

fn start(site: &Site) -> Start {
    let Site { register, layout, .. } = site;
    // A read-only register is never written, but its `RESET` must be whole.
    let needed = match layout.mode {
        Mode::ReadOnly => layout.bits_where(|_, _| true),
        _ => layout.settings(),
    };
    match (register.reset, register.write_from) {
        (_, Some(chosen)) => Start::Chosen(chosen),
        (Some(reset), None) if needed & !reset.mask == 0 => Start::Reset(reset.value),
        _ => Start::Unknown,
    }
}

fn value_type<'a>(layout: &Layout, sites: Vec<Site<'a>>) -> ValueType<'a> {
    let reset = match common(sites.iter().map(start)) {
        Some(Start::Reset(value)) => Some(value),
        _ => None,
    };
    let is_written = layout.mode != Mode::ReadOnly;
    let ones = layout.spared_by(true);
    let acting = layout.spared_by(false) | ones;
    // What a write-only field reads as means nothing, so it is never written back.
    let unreadable = match layout.mode {
        Mode::ReadWrite | Mode::NoModify => {
            let fields_bits = |readable| {
                let fields = layout
                    .fields
                    .iter()
                    .filter(|f| f.access.readable() == readable && f.access.writable());
                fields.fold(0, |bits, field| bits | field.mask())
            };
            fields_bits(false) & !fields_bits(true) & !acting
        }
        _ => 0,
    };
    let unreadable_at_reset =
        common(sites.iter().map(|site| {
            site.register.reset.map_or(0, |reset| reset.value & reset.mask & unreadable)
        }));
    let flags = flag_set(layout, &sites, unreadable);
    ValueType {
        ident: TypeName::default(),
        size: layout.size,
        mode: layout.mode,
        fields: fields(layout, &sites, flags.is_some()),
        reset,
        write_from: if is_written { write_from(&sites, acting, ones) } else { Vec::new() },
        active: if is_written { acting | unreadable } else { 0 },
        idle: if is_written { ones | unreadable_at_reset.unwrap_or(0) } else { 0 },
        flags,
        sites,
    }
}

/// Each value that `write` starts from, with the addresses that it is for.
fn write_from(sites: &[Site], acting: u64, ones: u64) -> Vec<(u64, Vec<u64>)> {
    let mut by_address = BTreeMap::new();
    for site in sites {
        let (Start::Reset(value) | Start::Chosen(value)) = start(site) else { return Vec::new() };
        let value = (value & !acting) | ones;
        // A handle is only an address, so it could not tell two values for one apart.
        if *by_address.entry(site.place.address).or_insert(value) != value {
            return Vec::new();
        }
    }
    let mut by_value: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
    for (address, value) in by_address {
        by_value.entry(value).or_default().push(address);
    }
    let mut values: Vec<_> = by_value.into_iter().collect();
    values.sort_by_key(|(_, addresses)| addresses.len());
    values
}

fn flag_set(layout: &Layout, sites: &[Site], unreadable: u64) -> Option<FlagSet> {
    let mask = layout.bits_where(|writable, effect| writable && effect.is_flag());
    let write_zero = layout.bits_where(|_, effect| effect == WriteEffect::ZeroToClear);
    let has_settings = layout.settings() & !unreadable != 0;
    // Reserved bits that reset to 1 must be kept too.
    let listed = layout.bits_where(|_, _| true);
    let has_reserved_ones = sites.iter().any(|site| {
        site.register.reset.is_some_and(|reset| reset.value & reset.mask & !listed != 0)
    });
    let acts_on_any_write =
        layout.bits_where(|_, effect| matches!(effect, WriteEffect::Clear | WriteEffect::Set)) != 0;
    let reads_first = match layout.mode {
        Mode::ReadWrite => has_settings || has_reserved_ones || write_zero != 0,
        // Without a harmless read, the settings could not be kept.
        Mode::WriteOnly | Mode::NoModify if !has_settings && !acts_on_any_write => false,
        _ => return None,
    };
    let is_wide = |field: &FieldLayout| field.write_effect.is_flag() && field.width > 1;
    let takes_mask = !has_settings || layout.fields.iter().any(is_wide);
    (mask != 0).then_some(FlagSet { mask, reads_first, takes_mask })
}

fn fields<'a>(layout: &Layout, sites: &[Site<'a>], has_clear: bool) -> Vec<PlannedField<'a>> {
    let stems = Namespace::default().assign(layout.fields.iter().map(|field| {
        let stem = names::stem(&field.name);
        (stem.clone(), format!("{stem}_at_{}", field.offset))
    }));
    let plan = |(field, stem): (&FieldLayout, String)| {
        let sources: Vec<_> = (sites.iter().enumerate())
            .filter_map(|(at, site)| Some((at, source(&site.register.fields, field)?)))
            .collect();
        let ty = match field.width {
            1 => FieldType::Bool,
            width => FieldType::Integer(integer_bits(width)),
        };
        let is_written = field.access.writable() && layout.mode != Mode::ReadOnly;
        // The value of a write-only register never comes from the chip, so it can be looked at.
        let is_read = field.access.readable() || layout.mode == Mode::WriteOnly;
        let is_flag = has_clear && is_written && field.write_effect.is_flag();
        PlannedField {
            field: sources.first().expect("a layout's fields come from its registers").1,
            sources,
            getter: is_read.then(|| Method { name: names::method(&stem), ty, enum_alias: None }),
            setter: is_written.then(|| Method {
                name: format!("with_{stem}"),
                ty,
                enum_alias: None,
            }),
            flag: is_flag.then(|| names::constant(&stem)),
            stem,
        }
    };
    layout.fields.iter().zip(stems).map(plan).collect()
}

/// A register's own form of a field, whose name may still end in the register's index.
fn source<'a>(fields: &'a [Field], wanted: &FieldLayout) -> Option<&'a Field> {
    let candidates = fields.iter().filter(|field| {
        (field.offset, field.width, field.access) == (wanted.offset, wanted.width, wanted.access)
            && field.info.name.starts_with(&*wanted.name)
    });
    candidates.min_by_key(|field| field.info.name.len())
}
