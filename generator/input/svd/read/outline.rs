//! A quick pass over the tags before the real parser runs.
//!
//! The parser recurses, and its tree is several times the size of the text. So this pass enforces
//! the limits, and cuts the peripherals into pieces that are parsed meanwhile and then dropped.

use std::ops::Range;
use std::sync::Arc;

use super::excerpt::Excerpt;
use super::schema;
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;

/// A piece ends with the first peripheral that takes it past this size.
const PIECE_BYTES: usize = 64 * 1024;

/// Hands out runs of whole elements of the first `<peripherals>`, each within that tag and the
/// root's, which declare namespaces. The result is all the rest of the text.
pub fn outline(source: &Arc<Source>, mut take: impl FnMut(Excerpt)) -> Result<Excerpt> {
    let text = &source.text;
    let fault = |error: Error, offset| Err(error.at(&source.origin(offset..offset)));
    let (mut frame, mut piece) = (Excerpt::default(), None::<Excerpt>);
    let mut open: Vec<(&str, Range<usize>)> = Vec::new();
    // The text before `copied` is in the frame or in a piece, or is left out.
    let (mut offset, mut elements, mut copied) = (0, 0, 0);
    let mut cdata_sections = 0;
    while let Some(distance) = memchr::memchr(b'<', &text.as_bytes()[offset..]) {
        let start = offset + distance;
        let rest = &text[start..];
        let length = markup_length(rest).map_err(|error| error.at(&source.origin(start..start)))?;
        // Indentation would be half of the parser's nodes.
        if let Some(piece) = &mut piece
            && distance > 0
            && text.as_bytes()[offset..start].iter().all(|&byte| byte <= b' ')
            && open.last().is_some_and(|(name, _)| !schema::children_of(name).is_empty())
        {
            piece.add(text, copied..offset);
            copied = start;
        }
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
                let is_last = open.len() == 1;
                let is_full = |it: &mut Excerpt| it.xml.len() + offset - copied >= PIECE_BYTES;
                if let Some(mut done) =
                    piece.take_if(|it| is_last || open.len() == 2 && is_full(it))
                {
                    let end = if is_last { start } else { offset };
                    done.add(text, std::mem::replace(&mut copied, end)..end);
                    done.xml.extend(["</peripherals></", open[0].0, ">"]);
                    take(done);
                    piece = (!is_last).then(|| begin(text, &open));
                }
            }
            [.., b'/', _] => elements += 1,
            _ => {
                let name = &rest[1..length - 1];
                let name = &name[..name.bytes().position(|it| it <= b' ').unwrap_or(name.len())];
                open.push((name, start..offset));
                if (open.len(), name, copied) == (2, "peripherals", 0) {
                    frame.add(text, 0..offset);
                    (piece, copied) = (Some(begin(text, &open)), offset);
                }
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
        None => {
            frame.add(text, copied..text.len());
            Ok(frame)
        }
    }
}

/// A piece that has only the start tags of the open elements.
fn begin(text: &str, open: &[(&str, Range<usize>)]) -> Excerpt {
    let mut piece = Excerpt::default();
    open.iter().for_each(|(_, tag)| piece.add(text, tag.clone()));
    piece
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
