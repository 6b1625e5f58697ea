//! Numbers as debuggers, logs and C sources print them.

use crate::base::diagnostic::{Error, Result};

/// A mask of the lowest `count` bits, or of all 64 if `count` is larger.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high)
}

pub struct Number {
    magnitude: u64,
    negative: bool,
}

impl Number {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::new(format!("`{text}` {cause}"))
                .help("write hexadecimal as 0x1F, binary as 0b11111 and decimal as 31")
        };
        let plain = text.to_ascii_lowercase().replace(['_', '\'', '`', ' ', '\t'], "");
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
        Ok(Self { magnitude, negative })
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
