//! A DMA channel's descriptor as it lies in RAM.

use super::docs::Doc;
use super::writer::{INLINE, Writer};
use crate::base::number::low_bits;
use crate::plan::{DESCRIPTOR, Module, PlannedDescriptor};

pub fn write(out: &mut Writer, planned: &PlannedDescriptor, module: &Module) {
    let handle = &module.blocks[planned.block].ident.name;
    let stem = |calls: &str| calls.replace("()", "").replace('.', "_");
    let mut doc = Doc::new(format!(
        "The registers of a [`{handle}`] in RAM, from where scatter-gather loads them."
    ));
    doc.paragraph("The engine reads it behind the compiler's back, so keep it in a `static` that no cache holds.");
    out.doc("///", &doc);
    out.item(format_args!(
        "#[derive(Clone, Copy, PartialEq, Eq)]\n#[cfg_attr(feature = \"debug\", derive(Debug))]\n\
         #[repr(C, align(32))]\npub struct {DESCRIPTOR}([u32; 8]);"
    ));
    out.members(&format!("impl {DESCRIPTOR}"), |out| {
        out.constant(
            &Doc::new("Every bit is 0."),
            &[],
            format_args!("pub const ZERO: Self = Self([0; 8]);"),
        );
        let head = format_args!("pub const fn words(self) -> [u32; 8]");
        out.member(&Doc::new("Its words, as the engine reads them."), &[INLINE], head, &["self.0"]);
        for (calls, offset, value) in &planned.registers {
            let (name, value) = (stem(calls), &module.values[*value]);
            let (ty, word, shift) =
                (&value.ident.name, format!("self.0[{}]", offset / 4), offset % 4 * 8);
            let (get, set) = match (value.size, shift) {
                (32, _) => (word.clone(), "value.0".to_owned()),
                (size, 0) => (
                    format!("{word} as u{size}"),
                    format!("({word} & !{:#x}) | value.0 as u32", low_bits(size)),
                ),
                (size, _) => (
                    format!("({word} >> {shift}) as u{size}"),
                    format!(
                        "({word} & !{:#x}) | ((value.0 as u32) << {shift})",
                        low_bits(size) << shift
                    ),
                ),
            };
            let head = format_args!("pub const fn {name}(self) -> {ty}");
            out.member(
                &Doc::new(format!("What `{calls}` gets.")),
                &[INLINE],
                head,
                &[&format!("{ty}({get})")],
            );
            let head = format_args!("pub const fn with_{name}(mut self, value: {ty}) -> Self");
            let doc = Doc::new(format!("Sets [`{name}`](Self::{name}())."));
            out.member(
                &doc,
                &["#[must_use]", INLINE],
                head,
                &[&format!("{word} = {set};"), "self"],
            );
        }
    });
    let (control, ..) = &planned.registers[planned.control];
    let store = |calls: &str| format!("self.{calls}.write_value(descriptor.{}());", stem(calls));
    let firsts = planned.registers.chunk_by(|a, b| a.1 == b.1).map(|views| &views[0].0);
    let mut body = vec![format!("self.{control}.write_value({DESCRIPTOR}::ZERO.{control});")];
    body.extend(
        firsts.filter(|calls| *calls != control).chain([control]).map(|calls| store(calls)),
    );
    out.members(&format!("impl {handle}"), |out| {
        let doc = Doc::new(format!(
            "Gives an idle channel this descriptor. `{control}` is cleared first, and written last."
        ));
        let head = format_args!("pub fn load(self, descriptor: &{DESCRIPTOR})");
        out.member(&doc, &["#[inline]"], head, &Vec::from_iter(body.iter().map(String::as_str)));
    });
}
