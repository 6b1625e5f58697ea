//! Writes code as prettyplease would print it, without building and parsing it.
//!
//! Nearly all of a crate is short methods of a few shapes, whose layout is known beforehand. Only
//! an item with a line that may have to be broken goes through prettyplease.

use std::fmt::{self, Write};

use super::docs::Doc;
use super::syntax;
use crate::base::diagnostic::{Error, Result};

/// prettyplease's margin is 89 columns, and it leaves shorter lines alone.
const SAFE_WIDTH: usize = 86;
pub const INLINE: &str = "#[inline(always)]";

#[derive(Default)]
pub struct Writer {
    text: String,
    fault: Option<Error>,
}

impl Writer {
    pub fn finish(self) -> Result<String> {
        self.fault.map_or(Ok(self.text), Err)
    }

    /// Text that needs no formatting.
    pub fn verbatim(&mut self, text: fmt::Arguments) {
        self.text.write_fmt(text).expect("a string takes any text");
    }

    /// `prefix` is the indentation and `///`, or `//!`.
    pub fn doc(&mut self, prefix: &str, doc: &Doc) {
        if prefix == "///" && !doc.is_empty() && self.text.ends_with(['\n']) {
            let last = self.text[..self.text.len() - 1].rsplit('\n').next().unwrap_or_default();
            if syntax::wants_gap_after(last) {
                self.text.push('\n');
            }
        }
        doc.write(prefix, &mut self.text);
    }

    /// Whole items, laid out as they are if no line is long.
    pub fn item(&mut self, code: fmt::Arguments) {
        let start = self.text.len();
        self.verbatim(format_args!("{code}\n"));
        self.break_long_lines(start, "");
    }

    /// An `impl` block, unless `members` writes none.
    pub fn members(&mut self, head: &str, members: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        self.text.extend([head, " {\n"]);
        let empty = self.text.len();
        members(self);
        if self.text.len() == empty { self.text.truncate(start) } else { self.text += "}\n" }
    }

    /// A member of an `impl` block. Empty attributes and statements are left out.
    pub fn member(
        &mut self,
        doc: &Doc,
        attributes: &[&str],
        head: fmt::Arguments,
        body: &[impl AsRef<str>],
    ) {
        self.doc("    ///", doc);
        let start = self.text.len();
        self.lines("    ", attributes);
        self.verbatim(format_args!("    {head}"));
        if !body.is_empty() {
            self.text += " {\n";
            self.lines("        ", body);
            self.text += "    }";
        }
        self.text.push('\n');
        self.break_long_lines(start, "impl A {\n");
    }

    /// A member without a body.
    pub fn constant(&mut self, doc: &Doc, attributes: &[&str], head: fmt::Arguments) {
        self.member(doc, attributes, head, &[""; 0]);
    }

    fn lines(&mut self, indent: &str, lines: &[impl AsRef<str>]) {
        for line in lines.iter().map(AsRef::as_ref).filter(|line| !line.is_empty()) {
            self.text.extend([indent, line, "\n"]);
        }
    }

    /// Has prettyplease print what stands from `start` on, if its layout is in doubt.
    fn break_long_lines(&mut self, start: usize, opener: &str) {
        let is_doubtful = |line: &str| {
            let mut braces = memchr::memchr_iter(b'{', line.as_bytes());
            (line.len() > SAFE_WIDTH || braces.any(|at| line[at..].starts_with("{ ")))
                && !line.trim_start().starts_with("///")
        };
        let (text, mut from) = (&self.text[start..], 0);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes());
        if !ends.map(|end| &text[std::mem::replace(&mut from, end + 1)..end]).any(is_doubtful) {
            return;
        }
        let closer = if opener.is_empty() { "" } else { "}\n" };
        let code = [opener, &self.text.split_off(start), closer].concat();
        match syntax::print(syn::parse_file(&code)) {
            Ok(printed) => self.text += &printed[opener.len()..printed.len() - closer.len()],
            Err(fault) => self.fault = Some(fault),
        }
    }
}
