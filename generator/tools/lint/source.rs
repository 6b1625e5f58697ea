//! From the model's origins back to the SVD's text.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::source::Origin;
use crate::model::Device;

/// The byte offset of each origin, found in one pass, since a whole file may be a single line.
/// An origin that is not in the text is left out.
pub fn offsets(source: &str, origins: impl IntoIterator<Item = Origin>) -> BTreeMap<Origin, usize> {
    let mut wanted = BTreeSet::from_iter(origins).into_iter().peekable();
    let mut found = BTreeMap::new();
    let mut line_start = 0;
    for (text, line) in source.split_inclusive('\n').zip(1..) {
        let mut characters = text.char_indices();
        let mut column = 0;
        while let Some(origin) = wanted.next_if(|origin| origin.line <= line) {
            if origin.line == line && origin.column > column {
                let character = characters.nth((origin.column - column - 1) as usize);
                found.extend(character.map(|(offset, _)| (origin, line_start + offset)));
                column = origin.column;
            }
        }
        line_start += text.len();
    }
    found
}

/// The peripherals, clusters and registers that say that they are another view of something.
///
/// Generating has no use for `<alternateRegister>` and its kin, so the model does not hold them.
/// Such a tag stands after its item's start and before that of the next item.
pub fn alternates(source: &str, device: &Device) -> BTreeSet<Origin> {
    let mut origins: Vec<Origin> = device.peripherals.iter().map(|it| it.info.origin).collect();
    for located in device.registers() {
        origins.extend(located.clusters.iter().map(|cluster| cluster.info.origin));
        origins.push(located.register.info.origin);
    }
    let starts = offsets(source, origins);
    let ends = starts.values().copied().skip(1).chain([source.len()]);
    let items = starts.iter().zip(ends);
    let declared = items.filter(|&((_, &start), end)| names_an_alternate(&source[start..end]));
    declared.map(|((&origin, _), _)| origin).collect()
}

fn names_an_alternate(item: &str) -> bool {
    // Every piece but the first begins inside a comment.
    let mut pieces = item.split("<!--");
    let first = pieces.next();
    let uncommented =
        first.into_iter().chain(pieces.filter_map(|it| Some(it.split_once("-->")?.1)));
    uncommented.flat_map(|text| text.split("<alternate").skip(1)).any(|tag| {
        tag.split_once('>').is_some_and(|(name, content)| {
            !name.ends_with('/') && !content.trim_start().starts_with("</")
        })
    })
}
