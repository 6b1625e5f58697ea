//! Numbers as debuggers, logs, C sources and settings give them.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

use crate::base::diagnostic::{Error, Result};

/// A mask of the lowest `count` bits, or of all 64 if `count` is larger.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high)
}

pub struct Number {
    magnitude: u64,
    negative: bool,
    /// How it was read, if it also looks like a hexadecimal word of a dump.
    pub doubt: Option<String>,
}

/// Without the spaces of any kind, seen or unseen, that come along when a number is pasted.
pub fn without_spaces(text: &str) -> String {
    let is_unseen = |c| matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}');
    text.replace(|c: char| c.is_whitespace() || is_unseen(c), "")
}

impl Number {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::new(format!("`{text}` {cause}"))
                .help("write hexadecimal as 0x1F, binary as 0b11111 and decimal as 31")
        };
        let plain = without_spaces(text).to_ascii_lowercase().replace(['_', '\'', '`'], "");
        let (negative, unsigned) = match plain.strip_prefix('-') {
            Some(rest) => (true, rest),
            None => (false, plain.as_str()),
        };
        let body = unsigned.trim_end_matches(['u', 'l']);
        let is_decimal = body.bytes().all(|digit| digit.is_ascii_digit());
        let (digits, radix) = if let Some(hex) = body.strip_prefix("0x").or(body.strip_suffix('h'))
        {
            (hex, 16)
        } else if let Some(binary) = body.strip_prefix("0b") {
            (binary, 2)
        } else if !is_decimal && matches!(body.len(), 8 | 16) {
            // A whole word, as a memory dump shows it.
            (body, 16)
        } else if is_decimal && body.starts_with('0') && body.trim_start_matches('0').len() > 1 {
            return Err(refuse("begins with 0, so it could be hexadecimal, binary or decimal"));
        } else {
            (body, 10)
        };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Err(refuse("is not a number"));
        }
        let magnitude = u64::from_str_radix(digits, radix)
            .map_err(|_| Error::new(format!("`{text}` needs more than 64 bits")))?;
        let doubt = (radix != 16 && !negative && matches!(body.len(), 8 | 16)).then(|| {
            let base = if radix == 2 { "binary" } else { "decimal" };
            format!("`{body}` is read as {base}, which is {magnitude:#X}; for hexadecimal, write 0x{body}")
        });
        Ok(Self { magnitude, negative, doubt })
    }

    /// The number as a pattern of `size` bits, if it fits. A debugger shows a signed word with its
    /// top bit set as a negative number.
    pub fn in_bits(&self, size: u32) -> Option<u64> {
        let mask = low_bits(size);
        if self.negative {
            (self.magnitude <= mask / 2 + 1).then_some(self.magnitude.wrapping_neg() & mask)
        } else {
            (self.magnitude <= mask).then_some(self.magnitude)
        }
    }
}

/// An address or a size: an integer, or a string such as `"28K"` or `"0x7000"`.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub u64);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BytesVisitor)
    }
}

struct BytesVisitor;

impl de::Visitor<'_> for BytesVisitor {
    type Value = Bytes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a 32-bit number of bytes, such as 0x7000, \"28K\" or \"1M\"")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Bytes, E> {
        let bytes = u32::try_from(value).map(|bytes| Bytes(bytes.into()));
        bytes.map_err(|_| E::invalid_value(de::Unexpected::Signed(value), &self))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Bytes, E> {
        let bytes = parse_bytes(value).map(|bytes| Bytes(bytes.into()));
        bytes.ok_or_else(|| E::invalid_value(de::Unexpected::Str(value), &self))
    }
}

fn parse_bytes(text: &str) -> Option<u32> {
    let text = without_spaces(text).replace('_', "").to_ascii_uppercase();
    let units =
        [("K", 10), ("KB", 10), ("KIB", 10), ("M", 20), ("MB", 20), ("MIB", 20), ("", 0u32)];
    let (digits, shift) =
        units.iter().find_map(|&(unit, shift)| Some((text.strip_suffix(unit)?.trim(), shift)))?;
    let number = match digits.strip_prefix("0X") {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    number.ok()?.checked_mul(1 << shift)
}
