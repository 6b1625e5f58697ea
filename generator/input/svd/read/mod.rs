//! From a file to what it says: encodings, packs, limits, spellings and positions.

mod definition;
mod device;
mod document;
mod encoding;
pub mod limits;
mod lines;
mod outline;
mod pack;
mod pdsc;
mod reader;
mod repair;
mod rules;
mod schema;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod values;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

pub use document::*;
pub use rules::RULES;
pub(crate) use rules::rules as define_rules;

use crate::base::diagnostic::{Error, Finding, Result};

/// Reads an SVD, or the SVD of `device` in a pack. Gives the text whose lines origins count.
pub fn read(
    path: &Path,
    device: Option<&str>,
    findings: &mut Vec<Finding>,
) -> Result<(Arc<str>, Document)> {
    let failed = |error| Error::io("read", path, error);
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let mut bytes = Vec::new();
    (&file).take(4).read_to_end(&mut bytes).map_err(failed)?;
    if is_pack(&bytes) && metadata.is_file() {
        return pack::read(file, path, device, findings);
    }

    let limit = if metadata.is_file() { limits::FILE_BYTES } else { limits::STREAM_BYTES };
    if metadata.len() <= limit {
        bytes.reserve_exact(metadata.len() as usize);
        (&file).take(limit).read_to_end(&mut bytes).map_err(failed)?;
    }
    if metadata.len().max(bytes.len() as u64) > limit {
        return Err(limits::too_large("the file", limit));
    }
    read_bytes(bytes, path, device, findings)
}

fn is_pack(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// Reads an SVD or a pack that is already in memory. `path` is only for messages.
pub fn read_bytes(
    bytes: Vec<u8>,
    path: &Path,
    device: Option<&str>,
    findings: &mut Vec<Finding>,
) -> Result<(Arc<str>, Document)> {
    if is_pack(&bytes) {
        return pack::read(Cursor::new(bytes), path, device, findings);
    }
    read_svd(bytes, findings)
}

/// Reads an SVD that is already in memory.
pub fn read_svd(bytes: Vec<u8>, findings: &mut Vec<Finding>) -> Result<(Arc<str>, Document)> {
    let text: Arc<str> = xml_text(bytes, findings)?.into();
    let document = device::parse(&text, findings)?;
    Ok((text, document))
}

fn xml_text(bytes: Vec<u8>, findings: &mut Vec<Finding>) -> Result<String> {
    repair::repair(encoding::decode(bytes, findings)?, findings)
}
