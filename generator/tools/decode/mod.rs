//! A register's value as named fields.

mod lookup;

use crate::base::diagnostic::{Error, Result};
use crate::base::number::Number;
use crate::model::{Device, Field, Info, Located, Reset};
use crate::plan::{self, Variants, getter_values};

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
    let (start, variants) = (widest.address, plan::plan(device, &mut Vec::new()).variants());
    let views = [widest].into_iter().chain(others).map(|located| {
        let before = 8 * (located.address - start) as u32;
        let after = size - before - located.register.size;
        view(located, value >> if device.cpu.big_endian { after } else { before }, &variants)
    });
    Ok(views.collect())
}

fn view<'a>(located: Located<'a>, value: u64, variants: &Variants) -> View<'a> {
    let register = located.register;
    let value = value & register.mask();
    let reset = register.reset.unwrap_or(Reset { value: 0, mask: 0 });
    let changed_bits = (value ^ reset.value) & reset.mask & register.mask();
    let decode_field = |field| decode_field(field, value, reset, changed_bits, variants);
    let mut fields: Vec<_> = register.fields.iter().map(decode_field).collect();
    fields.sort_by_key(|decoded| decoded.field.offset);
    let named = register.fields.iter().map(Field::mask).reduce(|a, b| a | b);
    let reserved_bits = named.map_or(0, |named| value & !named);
    View { located, value, fields, reserved_bits, changed_bits }
}

fn decode_field<'a>(
    field: &'a Field,
    register: u64,
    reset: Reset,
    changed: u64,
    variants: &Variants,
) -> DecodedField<'a> {
    let extract = |bits: u64| (bits & field.mask()) >> field.offset;
    let value = extract(register);
    let reset = (field.mask() & !reset.mask == 0).then(|| extract(reset.value));
    let differs = extract(changed) != 0;
    let set = getter_values(field);
    let matching = set.iter().flat_map(|set| &set.values).filter(|listed| listed.matches(value));
    let best = matching.min_by_key(|it| (it.dont_care.count_ones(), it.value, it.dont_care));
    let variant = set.and_then(|set| variants.of(field, set)).and_then(|layout| match best {
        Some(listed) => layout.name_of(listed),
        None => layout.constant(value).or(layout.other.as_deref()),
    });
    DecodedField {
        field,
        value,
        reset,
        differs_from_reset: (differs || reset.is_some()).then_some(differs),
        variant: variant.map(str::to_owned),
        meaning: best.map(|listed| &listed.info).or_else(|| set?.default.as_ref()),
    }
}
