//! The S32K3's registers and interrupts, from the tables in svd/s32k3-tables.zip.

use std::collections::{BTreeMap, HashMap};

use pacsmith_test_support::s32k3_tables;
use serde_json::{Value, json};

use super::file::{File, List, Place};
use super::table::{number, rows};
use super::titles::{Titles, for_any_index};
use super::values::Values;
use crate::shell::Result;

const CREDIT: &str =
    "NXP's headers. Titles and values are inferred from those of its MCX E31 and E32";

/// One file for each type of peripheral, and one for the interrupts.
pub fn import() -> Result<BTreeMap<String, File>> {
    let tables = s32k3_tables();
    let types = rows::<3>(&tables.join("types.csv"))?;
    let access = rows::<4>(&tables.join("access.csv"))?;
    let mut chips = Vec::from_iter(types.iter().map(|[chip, ..]| chip));
    chips.dedup();
    let (titles, values) = (Titles::read(&tables)?, Values::read(&tables, &types)?);

    let (mut files, mut lists) = (BTreeMap::new(), HashMap::<_, Vec<_>>::new());
    for chip in chips {
        let mut add = |name: &str, place: Place, row: &Value| {
            let file = files.entry(format!("s32k3/registers/{name}.json"));
            file.or_insert_with(|| File::new(CREDIT)).add(chip, place, row);
        };
        let table = rows::<5>(&tables.join(format!("{chip}.csv")))?;
        for [_, _, _, name, value] in table.iter().filter(|[kind, ..]| kind == "irq") {
            let value = number(value)?;
            add("interrupts", (List::Interrupts, value, 0), &json!([name, value]));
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
                listed.map_or("read-write", |[_, _, access, _]| access)
            };
            let (base, registers) = instance(&table, name)?;
            add(kind, (List::Instances, base, rank), &json!([name, format!("{base:#X}")]));
            let lists = lists.entry(kind.clone()).or_default();
            let mut meaning = Meaning { titles: &titles, values: &values, chip, kind, lists };
            let layout = layout(&registers, access_of, &mut meaning)?;
            match layouts.get(kind) {
                None => layout.iter().for_each(|(place, row)| add(kind, *place, row)),
                Some(first) if *first == layout => {}
                Some(_) => return Err(format!("{chip}: {name} is unlike the first {kind}").into()),
            }
            layouts.insert(kind, layout);
        }
    }
    Ok(files)
}

/// A register as the header declares it: all elements of its arrays.
#[derive(Default)]
struct Declared {
    /// Its path, with `*` for each index.
    pattern: String,
    /// Each element's indexes and offset.
    elements: Vec<(Vec<u64>, u64)>,
    bits: u64,
    /// Each field's name, offset and width.
    fields: Vec<(String, u32, u32)>,
}

impl Declared {
    /// What the tables of titles and values call its first element. There, an array of two
    /// dimensions is two levels of one name.
    fn first_name(&self) -> String {
        let members = self.pattern.split('.').map(|member| match member.matches("[*]").count() {
            0 => member.to_owned(),
            levels => vec![member.replace("[*]", "") + "0"; levels].join("."),
        });
        Vec::from_iter(members).join(".")
    }
}

/// The titles and values of one type of peripheral on one chip.
struct Meaning<'m> {
    titles: &'m Titles,
    values: &'m Values,
    chip: &'m str,
    kind: &'m str,
    /// The type's distinct lists of values so far, on any chip. A list's number is its place here.
    lists: &'m mut Vec<(&'static str, Value)>,
}

impl Meaning<'_> {
    fn title(&self, register: &Declared) -> String {
        let title = self.titles.get(self.kind, &register.first_name(), "");
        let is_array = register.pattern.contains('[');
        if is_array { for_any_index(title, &register.pattern) } else { title.to_owned() }
    }

    /// The rows of the register's fields. Those of their lists of values are added to `rows`.
    fn fields(&mut self, register: &Declared, rows: &mut Vec<(Place, Value)>) -> Value {
        let first_name = register.first_name();
        let field = |(name, offset, width): &(String, u32, u32)| {
            let list = self.values.get(self.chip, [self.kind, &first_name, name]).map(|list| {
                let number = self.lists.iter().position(|it| it == list).unwrap_or_else(|| {
                    self.lists.push(list.clone());
                    self.lists.len() - 1
                });
                let row = ((List::Values, number as u64, 0), json!([number, list.0, list.1]));
                rows.extend((!rows.contains(&row)).then_some(row));
                number
            });
            let title = self.titles.get(self.kind, &first_name, name);
            row(
                json!([name, offset]),
                [(json!(width), json!(1)), (json!(title), json!("")), (json!(list), json!(null))],
            )
        };
        register.fields.iter().map(field).collect()
    }
}

/// Adds cells, each given with its default, and leaves off the last ones that have that.
fn row<const N: usize>(mut row: Value, optional: [(Value, Value); N]) -> Value {
    let needed =
        optional.iter().rposition(|(cell, default)| cell != default).map_or(0, |at| at + 1);
    let cells = optional.into_iter().take(needed).map(|(cell, _)| cell);
    row.as_array_mut().expect("a row is a list").extend(cells);
    row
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
                registers[current].fields.push((field.clone(), low, value.count_ones()));
            }
        }
    }
    Ok((base.ok_or_else(|| format!("{name} has no base"))?, registers))
}

fn layout<'a>(
    registers: &[Declared],
    access_of: impl Fn(&str) -> &'a str,
    meaning: &mut Meaning,
) -> Result<Vec<(Place, Value)>> {
    let mut first_with = HashMap::new();
    let (mut rows, mut lists) = (Vec::<(Place, Value)>::new(), Vec::new());
    for register @ Declared { pattern, elements, bits, .. } in registers {
        let (offset, access) = (elements[0].1, access_of(pattern));
        let (path, fields) = (pattern.replace("[*]", "[]"), meaning.fields(register, &mut lists));
        // The path of an earlier register stands for the same fields, where that is shorter.
        let first = first_with.entry((fields.to_string(), access)).or_insert(path.clone());
        let is_shorter =
            *first != path && json!(first).to_string().len() < fields.to_string().len();
        let fields = if is_shorter { json!(first) } else { fields };
        let (arrays, title) = (json!(arrays(register)?), json!(meaning.title(register)));
        let needed = json!([format!("{offset:#X}"), path, bits, access, fields]);
        let row = row(needed, [(arrays, json!([])), (title, json!(""))]);
        let rank = rows.iter().rev().take_while(|(place, _)| place.1 == offset).count();
        rows.push(((List::Registers, offset, rank), row));
    }
    Ok([lists, rows].concat())
}

/// The count and the stride for each index in the register's path.
fn arrays(Declared { pattern, elements, .. }: &Declared) -> Result<Vec<(u64, u64)>> {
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
    Ok(last.iter().map(|index| index + 1).zip(strides).collect())
}
