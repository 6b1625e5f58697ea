//! Takes one device's SVD out of a CMSIS pack, in memory.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::document::Document;
use super::{Choice, pdsc};
use crate::base::diagnostic::{Error, Finding, Result};
use crate::base::limits;

pub fn read(
    file: impl Read + Seek,
    path: &Path,
    Choice { device, patches }: Choice,
    findings: &mut Vec<Finding>,
) -> Result<Document> {
    // The archive's list of files is held in memory, so reading it has a limit too.
    let allowance = Cell::new(limits::PACK_INDEX_BYTES);
    let file = Rationed { inner: BufReader::new(file), allowance: &allowance };
    let mut archive = ZipArchive::new(file).map_err(|fault| match allowance.get() {
        0 => limits::too_large("the pack's list of files", limits::PACK_INDEX_BYTES),
        _ => damaged(fault),
    })?;
    allowance.set(u64::MAX);
    let names = (0..archive.len()).map(|index| match archive.name_for_index(index) {
        Some(Ok(name)) => portable(&name),
        _ => String::new(),
    });
    let names: Vec<String> = names.collect();
    // Only for messages: nothing is ever opened or written under this path.
    let shown = |index: usize| PathBuf::from(format!("{}/{}", path.display(), names[index]));

    let index = description_index(&names)?;
    let chosen = unpack(&mut archive, index, limits::PACK_INDEX_BYTES)
        .and_then(|bytes| pdsc::choose(bytes, &shown(index), device, findings))
        .map_err(|error| error.in_file(&shown(index)))?;

    let folder = names[index].rsplit_once('/').map_or("", |(folder, _)| folder);
    let wanted = normalised(&format!("{folder}/{}", chosen.svd));
    let index = position_of(&names, &wanted).ok_or_else(|| {
        Error::new(format!("the pack does not hold {wanted}, the SVD of {}", chosen.name))
    })?;
    let mut document = unpack(&mut archive, index, limits::FILE_BYTES)
        .and_then(|bytes| super::parse(bytes, &shown(index), patches, findings))
        .map_err(|error| error.in_file(&shown(index)))?;
    chosen.complete(&mut document.device);
    Ok(document)
}

/// A path with forward slashes and no line break.
pub fn portable(path: &str) -> String {
    path.replace('\\', "/").replace('\n', " ")
}

fn damaged(fault: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot unpack it: {fault}")).help("the pack may be damaged or cut short")
}

/// The .pdsc that lies nearest to the top of the archive.
fn description_index(names: &[String]) -> Result<usize> {
    let is_description =
        |name: &str| name.to_ascii_lowercase().ends_with(".pdsc") && !name.starts_with("__MACOSX/");
    let found = names.iter().enumerate().filter(|(_, name)| is_description(name));
    let mut found: Vec<_> = found.map(|(index, name)| (name.matches('/').count(), index)).collect();
    found.sort_unstable();
    match found[..] {
        [] => Err(Error::new("this archive is not a CMSIS pack: it holds no .pdsc file")),
        [(depth, first), (next_depth, second), ..] if depth == next_depth => Err(Error::new(
            format!("the pack has two descriptions, {} and {}", names[first], names[second]),
        )),
        [(_, index), ..] => Ok(index),
    }
}

/// Packs are made on Windows, so a path's letter case need not match.
fn position_of(names: &[String], wanted: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| normalised(name).eq_ignore_ascii_case(wanted)))
}

fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn unpack(archive: &mut ZipArchive<impl Read + Seek>, index: usize, limit: u64) -> Result<Vec<u8>> {
    let file = archive.by_index(index).map_err(damaged)?;
    let size = file.size();
    if size > limit {
        return Err(limits::too_large("unpacked, the file", limit));
    }
    // The stated size may be a lie, so nothing past it is unpacked.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 != size {
        return Err(damaged("its size is not the one that the archive states"));
    }
    Ok(bytes)
}

/// A reader that fails once its allowance of bytes is used up.
struct Rationed<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.inner.read(buffer)?;
        self.allowance.set(self.allowance.get().saturating_sub(count as u64));
        Ok(count)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.inner.stream_position()
    }
}
