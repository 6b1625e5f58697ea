//! A quick pass over the tags before the real parser runs.
//!
//! The parser recurses, and its tree is several times the size of the text. So this pass enforces
//! the limits, and cuts the peripherals into pieces that are parsed in parallel and then dropped.

use std::ops::Range;
use std::sync::Arc;

use crate::base::diagnostic::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;

/// A piece ends with the first peripheral that takes it past this size.
const PIECE_BYTES: usize = 64 * 1024;

#[derive(Default)]
pub struct Outline {
    /// The start tags of the root and of its first `<peripherals>`, which declare namespaces.
    pub start_tags: String,
    pub end_tags: String,
    /// Adjacent runs of whole elements inside that `<peripherals>`.
    pub pieces: Vec<Range<usize>>,
}

pub fn outline(source: &Arc<Source>) -> Result<Outline> {
    let text = &source.text;
    let fault = |error: Error, offset| Err(error.at(&source.origin(offset..offset)));
    let mut outline = Outline::default();
    let mut open: Vec<(&str, Range<usize>)> = Vec::new();
    let (mut offset, mut elements, mut piece_start) = (0, 0, None);
    let mut cdata_sections = 0;
    while let Some(distance) = text[offset..].find('<') {
        let start = offset + distance;
        let rest = &text[start..];
        let length = markup_length(rest).map_err(|error| error.at(&source.origin(start..start)))?;
        offset = start + length;
        cdata_sections = if rest.starts_with("<![") { cdata_sections + 1 } else { 0 };
        if cdata_sections > limits::CDATA_SECTIONS {
            let what = "this text has too many CDATA sections";
            return fault(limits::exceeded(what, limits::CDATA_SECTIONS), start);
        }
        match rest.as_bytes()[..length] {
            [_, b'!' | b'?', ..] => elements += 1,
            [_, b'/', ..] => {
                let name = rest[2..length - 1].trim_ascii_end();
                match open.pop() {
                    Some((opened, _)) if opened == name => {}
                    Some((opened, tag)) => {
                        let line = source.origin(tag).line();
                        let message =
                            format!("found </{name}>, but <{opened}> of line {line} is still open");
                        return fault(Error::new(message), start);
                    }
                    None => return fault(Error::new(format!("</{name}> closes nothing")), start),
                }
                match (open.len(), piece_start) {
                    (1, Some(from)) => {
                        outline.pieces.push(from..start);
                        piece_start = None;
                    }
                    (2, Some(from)) if offset - from >= PIECE_BYTES => {
                        outline.pieces.push(from..offset);
                        piece_start = Some(offset);
                    }
                    _ => {}
                }
            }
            [.., b'/', _] => elements += 1,
            _ => {
                let name = rest[1..length - 1].split_ascii_whitespace().next().unwrap_or_default();
                if let ([(root, tag)], "peripherals", []) = (&open[..], name, &outline.pieces[..]) {
                    outline.start_tags = [&text[tag.clone()], &rest[..length]].concat();
                    outline.end_tags = format!("</peripherals></{root}>");
                    piece_start = Some(offset);
                }
                open.push((name, start..offset));
                elements += 1;
            }
        }
        if open.len() > limits::XML_DEPTH {
            return fault(limits::exceeded("tags are nested too deeply", limits::XML_DEPTH), start);
        }
        if elements > limits::XML_ELEMENTS {
            return fault(limits::exceeded("there are too many tags", limits::XML_ELEMENTS), start);
        }
    }
    match open.last() {
        Some((name, tag)) => {
            let error = Error::new(format!("the file ends before this <{name}> is closed"));
            fault(error.help("the file may have been cut short"), tag.start)
        }
        None if elements == 0 && text.trim().is_empty() => {
            fault(Error::new("the file is empty"), 0)
        }
        None if elements == 0 => fault(Error::new("this is not XML: it has no tags"), 0),
        None => Ok(outline),
    }
}

/// The length of the tag, comment, CDATA section or instruction that `rest` begins with.
fn markup_length(rest: &str) -> Result<usize> {
    let (what, opener, closer) = match rest.as_bytes() {
        [_, b'!', b'-', b'-', ..] => ("comment", 4, "-->"),
        [_, b'!', b'[', ..] => ("CDATA section", 3, "]]>"),
        [_, b'?', ..] => ("instruction", 2, "?>"),
        [_, b'/' | b'_' | b':' | b'a'..=b'z' | b'A'..=b'Z' | 0x80.., ..] => {
            return tag_length(rest);
        }
        _ => return Err(Error::new("this `<` begins no tag").help("in text, write it as `&lt;`")),
    };
    let end = rest[opener..].find(closer);
    let end = end.ok_or_else(|| Error::new(format!("this {what} is never closed")))?;
    Ok(opener + end + closer.len())
}

fn tag_length(rest: &str) -> Result<usize> {
    let (bytes, mut length, mut quote) = (rest.as_bytes(), 1, None);
    while length < bytes.len() {
        match (bytes[length], quote) {
            (b'<', _) => break,
            (b'>', None) => return Ok(length + 1),
            (byte @ (b'"' | b'\''), None) => quote = Some(byte),
            (byte, Some(opener)) if byte == opener => quote = None,
            _ => {}
        }
        length += 1;
        if length >= limits::TAG_BYTES {
            let limit = format!("{} bytes", limits::TAG_BYTES);
            return Err(limits::exceeded("this tag is too long", limit));
        }
    }
    Err(Error::new("this tag has no `>`").help("in text, write `<` as `&lt;`"))
}
