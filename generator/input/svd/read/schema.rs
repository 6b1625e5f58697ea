//! Which tags belong where, after the CMSIS-SVD 1.3 schema, and what becomes of the others.

use roxmltree::Node;

use super::reader::{Reader, tag};
use crate::base::diagnostic::Result;
use crate::base::rules;
use crate::model::Aspect;

/// The tags that an element may hold, the commonest first.
#[rustfmt::skip]
pub fn children_of(parent: &str) -> &'static [&'static str] {
    match parent {
        "enumeratedValue" => &["name", "description", "value", "isDefault"],
        "enumeratedValues" => &["enumeratedValue", "name", "usage", "headerEnumName"],
        "field" => &[
            "name", "description", "bitOffset", "bitWidth", "access", "enumeratedValues",
            "bitRange", "lsb", "msb", "modifiedWriteValues", "writeConstraint", "readAction",
            "dim", "dimIncrement", "dimIndex", "dimName", "dimArrayIndex",
        ],
        "fields" => &["field"],
        "register" => &[
            "name", "description", "addressOffset", "size", "access", "resetValue", "resetMask",
            "fields", "displayName", "alternateGroup", "alternateRegister", "protection",
            "dataType", "modifiedWriteValues", "writeConstraint", "readAction",
            "dim", "dimIncrement", "dimIndex", "dimName", "dimArrayIndex",
        ],
        "cluster" => &[
            "register", "cluster", "name", "description", "addressOffset", "alternateCluster",
            "headerStructName", "size", "access", "protection", "resetValue", "resetMask",
            "dim", "dimIncrement", "dimIndex", "dimName", "dimArrayIndex",
        ],
        "registers" => &["register", "cluster"],
        "peripheral" => &[
            "name", "description", "baseAddress", "registers", "interrupt", "addressBlock",
            "groupName", "prependToName", "appendToName", "headerStructName", "version",
            "displayName", "alternatePeripheral", "disableCondition",
            "size", "access", "protection", "resetValue", "resetMask",
            "dim", "dimIncrement", "dimIndex", "dimName", "dimArrayIndex",
        ],
        "peripherals" => &["peripheral"],
        "interrupt" => &["name", "description", "value"],
        "writeConstraint" => &["range", "writeAsRead", "useEnumeratedValues"],
        "range" => &["minimum", "maximum"],
        "cpu" => &[
            "name", "revision", "endian", "mpuPresent", "fpuPresent", "fpuDP", "dspPresent",
            "icachePresent", "dcachePresent", "itcmPresent", "dtcmPresent", "vtorPresent",
            "nvicPrioBits", "vendorSystickConfig", "deviceNumInterrupts", "sauNumRegions",
            "sauRegionsConfig", "pmuPresent", "pmuNumEventCnt", "mvePresent", "mveFP",
        ],
        "device" => &[
            "name", "description", "vendor", "vendorID", "series", "version", "licenseText", "cpu",
            "headerSystemFilename", "headerDefinitionsPrefix", "addressUnitBits", "width",
            "size", "access", "protection", "resetValue", "resetMask",
            "peripherals", "vendorExtensions", "riscv",
        ],
        _ => &[],
    }
}

/// What a mistake in a tag leaves unknown.
pub fn aspects_of(parent: &str, tag: &str) -> &'static [Aspect] {
    match (parent, tag) {
        ("enumeratedValue" | "enumeratedValues", _) => &[Aspect::Values],
        ("writeConstraint" | "range", _) | (_, "range") => &[Aspect::WriteConstraint],
        (_, "baseAddress" | "addressOffset" | "bitOffset" | "lsb" | "value") => &[Aspect::Place],
        (_, "size" | "bitWidth" | "msb") => &[Aspect::Size],
        (_, "bitRange") => &[Aspect::Place, Aspect::Size],
        (_, "access") => &[Aspect::Access],
        (_, "resetValue") => &[Aspect::Reset],
        (_, "resetMask") => &[Aspect::ResetMask],
        (_, "modifiedWriteValues") => &[Aspect::WriteEffect],
        (_, "readAction") => &[Aspect::ReadEffect],
        _ => &[Aspect::Whole],
    }
}

/// The tags that decide an address, a bit or a behaviour, so that ignoring one is never safe.
#[rustfmt::skip]
const DECISIVE: &[&str] = &[
    "peripherals", "peripheral", "registers", "cluster", "register", "fields", "field", "interrupt",
    "cpu", "enumeratedValues", "enumeratedValue", "baseAddress", "addressOffset", "size", "access",
    "resetValue", "resetMask", "bitOffset", "bitWidth", "bitRange", "lsb", "msb", "dim",
    "dimIncrement", "dimIndex", "modifiedWriteValues", "readAction", "width", "derivedFrom",
];

/// Judges a tag that the schema does not allow in `parent`, and says whether to read it.
pub fn admit_stranger(reader: &mut Reader, parent: Node, child: Node) -> Result<bool> {
    let (outer, name) = (tag(parent), tag(child));
    let (admitted, outcome) = match (outer, name) {
        (_, "vendorExtensions") => return Ok(false),
        ("register", "field") => (true, "it is read as if it stood in <fields>"),
        ("peripheral", "register" | "cluster") => {
            (true, "it is read as if it stood in <registers>")
        }
        ("register", "range") => (true, "it is read as a <writeConstraint>"),
        ("field", "resetValue") => (true, "it is read as that part of the register's reset value"),
        ("register", "enumeratedValues") | ("field", "size" | "resetMask") => {
            (false, "it is ignored")
        }
        _ => return refuse_or_ignore(reader, outer, child).map(|()| false),
    };
    let message = format!("<{name}> does not belong in <{outer}>; {outcome}");
    reader.warn(rules::MISPLACED_TAG, child, message);
    Ok(admitted)
}

fn refuse_or_ignore(reader: &mut Reader, outer: &str, child: Node) -> Result<()> {
    let name = tag(child);
    if DECISIVE.contains(&name) {
        let error = reader.error(child, format!("<{name}> does not belong in <{outer}>"));
        return Err(error.help(match name {
            "derivedFrom" => format!("write it as an attribute: <{outer} derivedFrom=\"…\">"),
            _ => "move it or remove it".to_owned(),
        }));
    }
    let unknown = format!("<{name}> is not a tag of <{outer}>");
    if let Some(meant) = misspelling_of(name, children_of(outer)) {
        return Err(reader.error(child, unknown).help(format!("did you mean <{meant}>?")));
    }
    let is_item = |node: &Node| matches!(tag(*node), "peripheral" | "register" | "field");
    if let Some(item) = child.descendants().find(is_item) {
        let message = format!("{unknown}, and the <{}> in it would be lost", tag(item));
        return Err(reader.error(child, message));
    }
    reader.warn(rules::UNKNOWN_TAG, child, format!("{unknown}; it is ignored"));
    Ok(())
}

pub fn check_attributes(reader: &mut Reader, node: Node) -> Result<()> {
    for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
        let (outer, name) = (tag(node), attribute.name());
        let derivable =
            matches!(outer, "peripheral" | "cluster" | "register" | "field" | "enumeratedValues");
        if outer == "device" || (derivable && name == "derivedFrom") {
            continue;
        }
        let unknown = format!("`{name}` is not an attribute of <{outer}>");
        match misspelling_of(name, &["derivedFrom"]) {
            Some(_) if derivable => {
                return Err(reader.error(node, unknown).help("did you mean `derivedFrom`?"));
            }
            None if !DECISIVE.contains(&name) => {
                reader.warn(rules::UNKNOWN_TAG, node, format!("{unknown}; it is ignored"));
            }
            _ => return Err(reader.error(node, unknown)),
        }
    }
    Ok(())
}

/// The known name that `name` is a slip away from, or a short form of.
fn misspelling_of(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let name = name.to_lowercase().replace(['_', '-'], "");
    let distance = |candidate: &'static str| {
        let lower = candidate.to_lowercase();
        let is_part = lower.starts_with(&name) || lower.ends_with(&name);
        if name.len() >= 4 && is_part && DECISIVE.contains(&candidate) {
            return Some((lower.len() - name.len(), candidate));
        }
        let slips = (lower.len() / 4).clamp(1, 2);
        let is_close = name.len().abs_diff(lower.len()) <= slips;
        let distance = is_close.then(|| strsim::osa_distance(&name, &lower))?;
        (distance <= slips).then_some((distance, candidate))
    };
    known.iter().copied().filter_map(distance).min().map(|(_, candidate)| candidate)
}
