//! What writing a register can set off, and so which operations it offers and what they spare.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::shape::FlagSet;
use crate::model::{Access, Field, Peripheral, ReadEffect, Register, WriteEffect};

/// Which of read, write and modify a register offers. The crate's marker types have these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    ReadOnly,
    WriteOnly,
    #[default]
    ReadWrite,
    NoModify,
}

/// The bits that act when written, as flags and triggers do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Acting {
    pub mask: u64,
    /// Those of them that are left alone by writing 1, and not by writing 0.
    pub idle: u64,
}

/// Registers share a type only if these are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    pub mode: Mode,
    pub is_write_once: bool,
    pub acting: Acting,
    /// Write-only bits of a readable register. What they read as means nothing, so it is never
    /// written back.
    pub unreadable: u64,
    pub flags: Option<FlagSet>,
}

fn bits_of(register: &Register, wanted: impl Fn(&Field) -> bool) -> u64 {
    register.fields.iter().filter(|field| wanted(field)).fold(0, |bits, field| bits | field.mask())
}

fn unlisted(register: &Register) -> u64 {
    register.mask() & !bits_of(register, |_| true)
}

/// The bits whose effect is a `wanted` one. The register's own goes for bits in no field.
fn with_effect(register: &Register, wanted: impl Fn(WriteEffect) -> bool) -> u64 {
    let own = if wanted(register.write_effect) { unlisted(register) } else { 0 };
    own | bits_of(register, |field| wanted(field.write_effect))
}

/// The bits that keep what is written to them.
pub fn settings(register: &Register) -> u64 {
    if register.fields.is_empty() {
        return with_effect(register, |effect| effect == WriteEffect::Store);
    }
    bits_of(register, |field| field.access.writable() && field.write_effect == WriteEffect::Store)
}

impl Acting {
    fn of(register: &Register) -> Self {
        Self {
            mask: with_effect(register, |effect| effect.harmless_bit().is_some()),
            idle: with_effect(register, |effect| effect.harmless_bit() == Some(true)),
        }
    }
}

/// The acting bits of a peripheral, byte by byte, as all its views of each byte tell them.
pub struct ActingBytes(HashMap<u64, (u8, u8)>);

impl ActingBytes {
    pub fn of(peripheral: &Peripheral) -> Self {
        let mut bytes = HashMap::<u64, (u8, u8)>::new();
        for located in peripheral.registers().iter().filter(|it| it.register.access.writable()) {
            let Acting { mask, idle } = Acting::of(located.register);
            let lanes = (0..).zip(mask.to_le_bytes().into_iter().zip(idle.to_le_bytes()));
            for (lane, (mask, idle)) in lanes.filter(|(_, (mask, _))| *mask != 0) {
                let byte = bytes.entry(located.address + lane).or_default();
                *byte = (byte.0 | mask, byte.1 | idle);
            }
        }
        Self(bytes)
    }

    /// The acting bits under a register. Where it has a field of its own, that field decides.
    pub fn under(&self, register: &Register, address: u64) -> Acting {
        let own = Acting::of(register);
        let others = unlisted(register) & !own.mask;
        (0..u64::from(register.size / 8)).fold(own, |acting, lane| {
            let (mask, idle) = self.0.get(&(address + lane)).copied().unwrap_or_default();
            let placed = |byte: u8| (u64::from(byte) << (8 * lane)) & others;
            Acting { mask: acting.mask | placed(mask), idle: acting.idle | placed(idle) }
        })
    }
}

impl Effects {
    pub fn of(register: &Register, acting: Acting) -> Self {
        let is_write_once = matches!(register.access, Access::WriteOnce | Access::ReadWriteOnce);
        if !register.access.writable() {
            let (acting, mode) = (Acting::default(), Mode::ReadOnly);
            return Self { mode, is_write_once, acting, unreadable: 0, flags: None };
        }
        let is_readable = register.access.readable();
        let unreadable =
            bits_of(register, |field| is_readable && !field.access.readable()) & !acting.mask;
        let mode = match is_readable {
            false => Mode::WriteOnly,
            true if can_write_back(register, acting, unreadable) => Mode::ReadWrite,
            true => Mode::NoModify,
        };
        Self {
            mode,
            is_write_once,
            acting,
            unreadable,
            flags: flag_set(register, mode, acting, unreadable),
        }
    }
}

fn ones_at_reset(register: &Register) -> u64 {
    register.reset.map_or(0, |reset| reset.value & reset.mask)
}

fn acts_on_any_write(register: &Register) -> bool {
    with_effect(register, |effect| matches!(effect, WriteEffect::Clear | WriteEffect::Set)) != 0
}

/// Whether some value keeps every setting that was read, and sets nothing off.
fn can_write_back(register: &Register, acting: Acting, unreadable: u64) -> bool {
    let mut read_effects = register.fields.iter().map(|field| field.read_effect);
    let kept = bits_of(register, |field| {
        field.access.readable()
            && field.access.writable()
            && field.write_effect == WriteEffect::Store
    });
    !register.forbids_modify
        && !register.read_effect.loses_data()
        && !read_effects.any(ReadEffect::loses_data)
        && !acts_on_any_write(register)
        && kept & (acting.mask | unreadable) == 0
        // Such a bit may be a trigger, which 1 sets off, or a setting, which 0 changes.
        && ones_at_reset(register) & unreadable == 0
}

fn flag_set(register: &Register, mode: Mode, acting: Acting, unreadable: u64) -> Option<FlagSet> {
    let is_flag = |field: &Field| field.access.writable() && field.write_effect.is_flag();
    let mask = match register.fields.is_empty() {
        true => with_effect(register, WriteEffect::is_flag),
        false => bits_of(register, is_flag),
    };
    let has_settings = settings(register) & !unreadable != 0;
    let must_keep = has_settings
        || ones_at_reset(register) & (unlisted(register) | unreadable) & !acting.mask != 0;
    let reads_first = match mode {
        // Write-0 flags are cleared only if they were read first.
        Mode::ReadWrite => must_keep || mask & acting.idle != 0,
        _ if must_keep || acts_on_any_write(register) => return None,
        _ => false,
    };
    let takes_mask =
        !has_settings || register.fields.iter().any(|field| is_flag(field) && field.width > 1);
    let starters = bits_of(register, |field| is_flag(field) && field.clear_starts_action);
    (mask != 0).then_some(FlagSet { mask, starters, reads_first, takes_mask })
}
