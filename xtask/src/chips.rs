//! Makes a family's built-in register data from its documented tables. docs/extending.md explains
//! both formats.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use pacsmith_test_support::{root, s32k3_tables};

use crate::shell::Result;

const HEADING: &str = "# Written by `cargo xtask chips`. The facts are those of NXP's headers.\n";

/// The lines of one file, each with its place in the order and the chips that have it.
type Lines = BTreeMap<String, (Place, Vec<String>)>;
/// Instances come first. Then an offset or a number, and a rank among its equals.
type Place = (bool, u64, usize);

pub fn run() -> Result {
    let (tables, output) = (&s32k3_tables(), &root().join("svd/profiles/s32k3/registers"));
    let types = rows::<3>(&tables.join("types.csv"))?;
    let access = rows::<4>(&tables.join("access.csv"))?;
    let mut chips = Vec::from_iter(types.iter().map(|[chip, ..]| chip));
    chips.dedup();

    let mut files: BTreeMap<String, Lines> = BTreeMap::new();
    for chip in chips {
        let mut add = |file: &str, line: String, place: Place| {
            let lines = files.entry(file.to_owned()).or_default();
            lines.entry(line).or_insert((place, Vec::new())).1.push(chip.clone());
        };
        let table = rows::<5>(&tables.join(format!("{chip}.csv")))?;
        for [_, _, _, name, value] in table.iter().filter(|[kind, ..]| kind == "irq") {
            add("interrupts", format!("interrupt {name} {value}"), (true, number(value)?, 0));
        }
        let mut layouts = HashMap::new();
        for (rank, [_, name, ..]) in table.iter().filter(|[kind, ..]| kind == "base").enumerate() {
            // Each of the core's blocks is a type of its own.
            let listed = types.iter().find(|[its_chip, it, _]| (its_chip, it) == (chip, name));
            let kind = listed.map_or(name, |[.., kind]| kind);
            let access_of = |register: &str| {
                let listed = access.iter().find(|[its_kind, its_name, _, chips]| {
                    (its_kind, &**its_name) == (kind, register) && chips.contains(chip)
                });
                match listed.map(|[_, _, access, _]| &**access) {
                    None => Ok("rw"),
                    Some("read-only") => Ok("ro"),
                    Some("write-only") => Ok("wo"),
                    Some(other) => Err(format!("access.csv: `{other}` is no access").into()),
                }
            };
            let (base, registers) = instance(&table, name)?;
            add(kind, format!("instance {name} {base:#X}"), (false, base, rank));
            let layout = layout(&registers, access_of)?;
            match layouts.get(kind) {
                None => layout.iter().for_each(|(line, place)| add(kind, line.clone(), *place)),
                Some(first) if *first == layout => {}
                Some(_) => return Err(format!("{chip}: {name} is unlike the first {kind}").into()),
            }
            layouts.insert(kind, layout);
        }
    }
    fs::create_dir_all(output)?;
    for (name, lines) in files {
        fs::write(output.join(format!("{name}.txt")), text(lines))?;
    }
    Ok(())
}

/// The rows of a table that quotes nothing, less its heading.
fn rows<const N: usize>(path: &Path) -> Result<Vec<[String; N]>> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(',').map(str::to_owned));
        cells.try_into().map_err(|_| format!("{}: `{line}` has not {N} cells", path.display()))
    };
    Ok(text.lines().skip(1).map(row).collect::<std::result::Result<_, _>>()?)
}

fn number(text: &str) -> Result<u64> {
    Ok(text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16))?)
}

/// A register as the header declares it: all elements of its arrays.
#[derive(Default)]
struct Declared {
    /// Its path, with `*` for each index.
    pattern: String,
    /// Each element's indexes and offset.
    elements: Vec<(Vec<u64>, u64)>,
    bits: u64,
    fields: String,
}

/// The base of a peripheral, and its registers in the table's order.
fn instance(table: &[[String; 5]], name: &str) -> Result<(u64, Vec<Declared>)> {
    let (mut base, mut registers, mut current) = (None, Vec::<Declared>::new(), 0);
    for [kind, _, register, field, value] in table.iter().filter(|row| row[1] == name) {
        let value = number(value)?;
        match &**kind {
            "base" => base = Some(value),
            "address" => {
                let mut parts = Vec::from_iter(register.split(['[', ']']));
                let indexes = parts.iter_mut().skip(1).step_by(2);
                let indexes = indexes.map(|index| number(std::mem::replace(index, "[*]")));
                let (indexes, pattern) = (indexes.collect::<Result<_>>()?, parts.concat());
                current =
                    registers.iter().rposition(|it| it.pattern == pattern).unwrap_or_else(|| {
                        registers.push(Declared { pattern, ..Declared::default() });
                        registers.len() - 1
                    });
                let offset = value - base.ok_or("an address comes before its base")?;
                registers[current].elements.push((indexes, offset));
            }
            "width" => registers[current].bits = value,
            _ => {
                let (low, high) = (value.trailing_zeros(), value.ilog2());
                if value.count_ones() != high - low + 1 {
                    return Err(format!("{name}.{register}.{field} has a gap").into());
                }
                let to_low = if high == low { String::new() } else { format!("-{low}") };
                write!(registers[current].fields, " {field}:{high}{to_low}")?;
            }
        }
    }
    Ok((base.ok_or_else(|| format!("{name} has no base"))?, registers))
}

fn layout(
    registers: &[Declared],
    access_of: impl Fn(&str) -> Result<&'static str>,
) -> Result<Vec<(String, Place)>> {
    let mut first_with = HashMap::new();
    let mut lines: Vec<(String, Place)> = Vec::new();
    for register @ Declared { pattern, elements, bits, fields } in registers {
        let (offset, access) = (elements[0].1, access_of(pattern)?);
        let path = with_dimensions(register)?;
        let first = first_with.entry((fields, access)).or_insert(path.clone());
        let is_shorter = *first != path && first.len() + 2 < fields.len();
        let fields = if is_shorter { &format!(" ={first}") } else { fields };
        let rank = lines.iter().rev().take_while(|(_, place)| place.1 == offset).count();
        lines.push((format!("{offset:#X} {path} {bits} {access}{fields}"), (true, offset, rank)));
    }
    Ok(lines)
}

/// `TIMER[4*0x10].LDVAL`: the count and the stride in place of each index.
fn with_dimensions(Declared { pattern, elements, .. }: &Declared) -> Result<String> {
    let (last, first) = (&elements[elements.len() - 1].0, elements[0].1);
    let stride = |level: usize| {
        let second = elements.iter().find(|(indexes, _)| indexes[level] == 1);
        second.map_or(0, |(_, offset)| offset - first)
    };
    let strides = Vec::from_iter((0..last.len()).map(stride));
    let is_in_place = |(indexes, offset): &(Vec<u64>, u64)| {
        *offset == first + indexes.iter().zip(&strides).map(|(i, stride)| i * stride).sum::<u64>()
    };
    let count: u64 = last.iter().map(|index| index + 1).product();
    if count != elements.len() as u64 || !elements.iter().all(is_in_place) {
        return Err(format!("{pattern} is no regular array").into());
    }
    Ok(last.iter().zip(strides).fold(pattern.clone(), |path, (index, stride)| {
        path.replacen("[*]", &format!("[{}*{stride:#X}]", index + 1), 1)
    }))
}

fn text(lines: Lines) -> String {
    let mut lines = Vec::from_iter(lines);
    lines.sort_by(|a, b| a.1.cmp(&b.1));
    let (mut text, mut current) = (HEADING.to_owned(), Vec::new());
    for (line, (_, chips)) in lines {
        if chips != current {
            // The digits that end a chip's name tell it from the rest of its family.
            let numbers = chips.iter().filter_map(|chip| chip.rsplit(char::is_alphabetic).next());
            text += &format!("chips {}\n", Vec::from_iter(numbers).join(" "));
            current = chips;
        }
        text += &format!("{line}\n");
    }
    text
}
