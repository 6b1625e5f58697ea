//! What a field's value means: its entry in the SVD, and its variant in the crate.

use crate::base::sorting::Sort;
use crate::model::{EnumValue, Field, Info};
use crate::plan::{Variants, getter_values};

pub struct Meaning<'a, 'v> {
    pub variant: Option<&'v str>,
    pub info: Option<&'a Info>,
}

impl<'a, 'v> Meaning<'a, 'v> {
    /// Of one of the values that the field's getter gives, or else of all that are not listed.
    pub fn of(field: &'a Field, listed: Option<&'a EnumValue>, variants: &'v Variants) -> Self {
        let set = getter_values(field);
        let layout = set.and_then(|set| variants.of(field, set));
        let variant = layout.and_then(|layout| match listed {
            Some(listed) => layout.name_of(listed),
            None => layout.other.as_deref(),
        });
        Self { variant, info: listed.map(|it| &it.info).or_else(|| set?.default.as_ref()) }
    }

    /// Of the field's bits in the register at `address`.
    pub fn of_bits(address: u64, field: &'a Field, bits: u64, variants: &'v Variants) -> Self {
        let best = listed(field).filter(|it| it.matches(bits)).min_by_key(|it| precedence(it));
        let Self { variant, info } = Self::of(field, best, variants);
        let input = variants.inputs(address, field).iter().find(|it| it.0 == bits);
        Self { variant: input.map(|it| it.1.as_str()).or(variant), info }
    }
}

/// The values that the field's getter gives. Of those that match some bits, the first counts.
pub fn in_order_of_trial(field: &Field) -> Vec<&EnumValue> {
    let mut values = Vec::from_iter(listed(field));
    values.order_by_key(|it| precedence(it));
    values
}

fn listed(field: &Field) -> impl Iterator<Item = &EnumValue> {
    getter_values(field).into_iter().flat_map(|set| &set.values)
}

fn precedence(value: &EnumValue) -> (u32, u64, u64) {
    (value.dont_care.count_ones(), value.value, value.dont_care)
}
