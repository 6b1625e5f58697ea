//! From bytes to text.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::diagnostic::{Error, Finding, Result};
use crate::base::rules::GUESSED_ENCODING;
use crate::base::source::{Position, Source};

pub fn decode(mut bytes: Vec<u8>, path: &Path, findings: &mut Vec<Finding>) -> Result<String> {
    let (marked, mark_length) = Encoding::for_bom(&bytes).unwrap_or(match bytes[..] {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    bytes.drain(..mark_length);
    if marked != UTF_8 {
        return decode_as(marked, &bytes);
    }
    // Editors convert a file to UTF-8 and leave its declaration, so valid UTF-8 is taken as such.
    let fault = match String::from_utf8(bytes) {
        Ok(text) => return Ok(text),
        Err(fault) => fault,
    };
    let bytes = fault.as_bytes();
    if let Some(encoding) = declared(bytes).filter(|encoding| encoding.output_encoding() != UTF_8) {
        return decode_as(encoding, bytes);
    }
    let text = decode_as(WINDOWS_1252, bytes)?;
    let at = decode_as(WINDOWS_1252, &bytes[..fault.utf8_error().valid_up_to()])?.len();
    let message = "the file is not UTF-8 and declares no other known encoding; it is read as \
                   Windows-1252";
    findings
        .push(GUESSED_ENCODING.finding("", message).at(&Source::new(path, &text).origin(at..at)));
    Ok(text)
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let (text, malformed) = encoding.decode_without_bom_handling(bytes);
    if malformed {
        let position = Position::of(&text, text.find('\u{FFFD}').unwrap_or(0));
        let error = Error::new(format!("this is not valid {}", encoding.name()));
        return Err(error.at_position(position).help("save the file as UTF-8"));
    }
    Ok(text.into_owned())
}

/// The encoding that the XML declaration names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let start = String::from_utf8_lossy(&start[..start.len().min(200)]);
    let (_, after) = start.split_once("?>")?.0.split_once("encoding")?;
    Encoding::for_label(after.split(['"', '\'']).nth(1)?.as_bytes())
}
