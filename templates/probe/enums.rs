//! Finds the number of each variant of an enum, and what each number is read as.

use crate::answers::{answer, unless_refused};

/// A way to make a value of an enum from a number.
pub enum Make {
    /// The listed variant at this position.
    Variant,
    FromBits,
    /// The variant for the numbers that are not listed.
    Other,
}

/// `bits` makes a value, and gives its bits. `other` is empty where every number is listed.
pub fn values(path: &str, variants: &[&str], other: &str, bits: fn(Make, u64) -> u64) {
    let mut numbers = Vec::from_iter(0..256);
    for (name, at) in variants.iter().zip(0..) {
        let number = bits(Make::Variant, at);
        answer(&format!("{path}::{name}"), &number);
        numbers.extend((number > 255).then_some(number));
    }
    for n in numbers {
        if let Some(number) = unless_refused(&|| bits(Make::FromBits, n)) {
            answer(&format!("{path}::from_bits({n})"), &number);
        }
        if let Some(number) = unless_refused(&|| bits(Make::Other, n)).filter(|_| other != "") {
            answer(&format!("{path}::{other}({n})"), &number);
        }
    }
}
