//! A register's value as named fields.

mod lookup;

use crate::base::diagnostic::{Error, Result};
use crate::model::{Device, Field, Info, Located, Reset};
use crate::plan::variant_names::variant_names;

use crate::base::number::Number;

/// A value, seen through one register.
pub struct View<'a> {
    pub located: Located<'a>,
    pub value: u64,
    /// From the lowest bit up.
    pub fields: Vec<DecodedField<'a>>,
    /// The bits that are set and belong to no field. A register without fields has none.
    pub reserved_bits: u64,
    /// The bits that differ from their defined value after reset.
    pub changed_bits: u64,
}

pub struct DecodedField<'a> {
    pub field: &'a Field,
    pub value: u64,
    /// `None` where the value after reset is not defined.
    pub reset: Option<u64>,
    /// `None` also where only the undefined bits could differ.
    pub differs_from_reset: Option<bool>,
    /// The variant that the generated crate gives.
    pub variant: Option<String>,
    /// The SVD's entry for this value.
    pub meaning: Option<&'a Info>,
}

/// Decodes `value` for the register that `target` names, or for each one at that address.
pub fn decode<'a>(device: &'a Device, target: &str, value: &str) -> Result<Vec<View<'a>>> {
    let number = Number::parse(value)?;
    let (widest, others) = lookup::find(device, target)?;
    let size = widest.register.size;
    let value = number.in_bits(size).ok_or_else(|| {
        Error::new(format!("{} does not fit the {size} bits of {}", value.trim(), widest.path()))
    })?;
    let start = widest.address;
    let views = [widest].into_iter().chain(others).map(|located| {
        let before = 8 * (located.address - start) as u32;
        let after = size - before - located.register.size;
        view(located, value >> if device.cpu.big_endian { after } else { before })
    });
    Ok(views.collect())
}

fn view(located: Located<'_>, value: u64) -> View<'_> {
    let register = located.register;
    let value = value & register.mask();
    let reset = register.reset.unwrap_or(Reset { value: 0, mask: 0 });
    let changed_bits = (value ^ reset.value) & reset.mask & register.mask();
    let decode_field = |field| decode_field(field, value, reset, changed_bits);
    let mut fields: Vec<_> = register.fields.iter().map(decode_field).collect();
    fields.sort_by_key(|decoded| decoded.field.offset);
    let named = register.fields.iter().map(Field::mask).reduce(|a, b| a | b);
    let reserved_bits = named.map_or(0, |named| value & !named);
    View { located, value, fields, reserved_bits, changed_bits }
}

fn decode_field(field: &Field, register: u64, reset: Reset, changed: u64) -> DecodedField<'_> {
    let extract = |bits: u64| (bits & field.mask()) >> field.offset;
    let value = extract(register);
    let reset = (field.mask() & !reset.mask == 0).then(|| extract(reset.value));
    let differs = extract(changed) != 0;
    let (variant, meaning) = name_value(field, value).unzip();
    DecodedField {
        field,
        value,
        reset,
        differs_from_reset: (differs || reset.is_some()).then_some(differs),
        variant: variant.flatten(),
        meaning: meaning.flatten(),
    }
}

fn name_value(field: &Field, value: u64) -> Option<(Option<String>, Option<&Info>)> {
    // A value of a field that cannot be read can only be one that was written.
    let set = if field.access.readable() { field.read_enum() } else { field.write_enum() }?;
    let (names, other) = variant_names(field, set);
    let matching = set.values.iter().zip(names).filter(|(listed, _)| listed.matches(value));
    let best = matching.min_by_key(|(listed, _)| (listed.dont_care.count_ones(), listed.value));
    let (variant, meaning) = match best {
        Some((listed, name)) => (name, Some(&listed.info)),
        None => (other, set.default.as_ref()),
    };
    // In the crate a one-bit field is a `bool`, and one without listed values is a number.
    Some(((field.width > 1 && !set.values.is_empty()).then_some(variant), meaning))
}
