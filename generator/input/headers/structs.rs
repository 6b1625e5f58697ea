//! A peripheral's struct: its layout as C computes it, held against the offsets in its comments.

use super::header::Macros;
use super::lines::{Line, first_word, literal};
use super::remarks::Remarks;
use crate::base::diagnostic::Result;
use crate::base::limits::{self, CLUSTER_DEPTH, DIM};
use crate::base::source::Origin;
use crate::model::{Access, Declared, Info, Level, Register};

const ADDRESS_SPACE: u64 = 1 << 32;

pub struct Struct {
    /// Without `_Type`.
    pub name: String,
    pub origin: Origin,
    pub registers: Vec<Declared>,
    /// One for each register.
    pub remarks: Vec<Remarks>,
}

impl Struct {
    /// Whether the two differ at most in their descriptions.
    pub fn is_like(&self, other: &Self) -> bool {
        let facts = |Declared { path, register: it }: &Declared| {
            let fields = it.fields.iter().map(|field| (field.info.name.clone(), field.mask()));
            (path.clone(), it.offset, it.size, it.access, Vec::from_iter(fields))
        };
        self.registers.iter().map(facts).eq(other.registers.iter().map(facts))
    }
}

/// A member, or the inside of a struct or union. The offsets count from its own start.
#[derive(Default)]
struct Extent<'l> {
    registers: Vec<(Declared, &'l Line)>,
    size: u64,
    alignment: u64,
}

pub fn read(lines: &[Line], macros: &Macros) -> Result<Struct> {
    let first = &lines[0];
    let mut inside = lines[1..].iter().filter(|line| !matches!(&*line.code, "" | "{"));
    if first.code.split_once('{').is_some_and(|(_, rest)| !rest.is_empty()) {
        return Err(first.error("each member needs a line of its own"));
    }
    let (extent, last) = block(first, &mut inside, macros, 0)?;
    let name = first_word(last.code[1..].trim_start()).0.strip_suffix("_Type");
    let name = name.ok_or_else(|| last.error("a peripheral's type must be named `NAME_Type`"))?;
    let (mut registers, mut remarks) = (Vec::new(), Vec::new());
    for (mut declared, line) in extent.registers {
        let remark = Remarks::of(line)?;
        remark.check(&declared, line)?;
        declared.register.info.description = remark.description.as_str().into();
        registers.push(declared);
        remarks.push(remark);
    }
    Ok(Struct { name: name.to_owned(), origin: first.origin.clone(), registers, remarks })
}

/// What follows an opening line, and the line that closes it.
fn block<'l>(
    opening: &'l Line,
    lines: &mut impl Iterator<Item = &'l Line>,
    macros: &Macros,
    depth: usize,
) -> Result<(Extent<'l>, &'l Line)> {
    if depth > CLUSTER_DEPTH {
        return Err(
            limits::exceeded("structs are nested too deeply", CLUSTER_DEPTH).at(&opening.origin)
        );
    }
    let mut whole = Extent { alignment: 1, ..Extent::default() };
    while let Some(line) = lines.next() {
        if line.code.starts_with('}') {
            whole.size = whole.size.next_multiple_of(whole.alignment);
            return Ok((whole, line));
        }
        let member = if matches!(line.code.trim_end_matches(['{', ' ']), "struct" | "union") {
            let (inner, closing) = block(line, lines, macros, depth + 1)?;
            repeated(inner, &closing.code[1..], closing, macros)?
        } else {
            let (one, declarator) = word(line)?;
            repeated(one, declarator, line, macros)?
        };
        let is_union = opening.code.starts_with("union");
        let start = if is_union { 0 } else { whole.size.next_multiple_of(member.alignment) };
        whole.size = whole.size.max(start + member.size);
        whole.alignment = whole.alignment.max(member.alignment);
        for (mut declared, line) in member.registers {
            declared.register.offset += start;
            whole.registers.push((declared, line));
        }
    }
    Err(opening.error("this struct or union never ends"))
}

/// One element of a register or of padding, and the text from its name on.
fn word(line: &Line) -> Result<(Extent<'_>, &str)> {
    let (qualifier, rest) = first_word(&line.code);
    let (access, rest) = match qualifier {
        "__IO" | "__IOM" => (Some(Access::ReadWrite), rest),
        "__I" | "__IM" => (Some(Access::ReadOnly), rest),
        "__O" | "__OM" => (Some(Access::WriteOnly), rest),
        _ => (None, &*line.code),
    };
    let (type_name, declarator) = first_word(rest.trim_start());
    let size: u32 = match type_name.strip_prefix('u').unwrap_or(type_name) {
        "int8_t" => 8,
        "int16_t" => 16,
        "int32_t" => 32,
        "int64_t" => 64,
        _ => {
            return Err(line
                .error(format!("`{type_name}` is not a type of a register, such as `uint32_t`")));
        }
    };
    let name = first_word(declarator.trim_start()).0;
    if name.is_empty() {
        return Err(line.error(MEMBER));
    }
    let info = Info { origin: line.origin.clone(), ..Info::default() };
    let register =
        Register { info, size, access: access.unwrap_or_default(), ..Register::default() };
    let is_padding = access.is_none() && name.to_uppercase().starts_with("RESERVED");
    let registers =
        Vec::from_iter((!is_padding).then_some((Declared { path: vec![], register }, line)));
    let bytes = u64::from(size / 8);
    Ok((Extent { registers, size: bytes, alignment: bytes }, declarator))
}

const MEMBER: &str =
    "a line can declare one member, as `NAME;` or `NAME[COUNT];`, and no bit-field or pointer";

/// A member, from one of its elements and from `NAME[A][B];`. A struct or union may have no name.
fn repeated<'l>(
    mut one: Extent<'l>,
    declarator: &str,
    line: &Line,
    macros: &Macros,
) -> Result<Extent<'l>> {
    let (name, rest) = first_word(declarator.trim_start());
    let rest = rest.replace(' ', "");
    let mut counts = rest.strip_suffix(';').ok_or_else(|| line.error(MEMBER))?.rsplit('[');
    if counts.next_back() != Some("") || (name.is_empty() && rest != ";") {
        return Err(line.error(MEMBER));
    }
    let mut dimensions = Vec::new();
    for count in counts {
        let count = count.strip_suffix(']').ok_or_else(|| line.error(MEMBER))?;
        let count = literal(count).map_or_else(|| macros.number_at(count, line), Ok)?;
        if count > DIM.into() && !one.registers.is_empty() {
            return Err(
                limits::exceeded(format!("the array has {count} elements"), DIM).at(&line.origin)
            );
        }
        dimensions.insert(0, (count as u32, one.size));
        let size = one.size.checked_mul(count).filter(|size| (1..=ADDRESS_SPACE).contains(size));
        one.size = size.ok_or_else(|| line.error("this array is empty, or larger than 4 GiB"))?;
    }
    for (declared, _) in one.registers.iter_mut().filter(|_| !name.is_empty()) {
        declared.path.splice(..0, Level::of(name, &dimensions));
    }
    Ok(one)
}
