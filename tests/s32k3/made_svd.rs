//! SVD files of the S32K311, made from its table and then varied as a vendor's might be.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use pacsmith_test_support::{scratch, write};

pub const READ_ONLY: &str = "<access>read-only</access>";
pub const FLAG: &str = "<modifiedWriteValues>oneToClear</modifiedWriteValues>";

/// A field's list of named values, each with its name, description and number.
pub fn values(all: &[(&str, &str, u64)]) -> String {
    let value = |(name, text, number): &(&str, &str, u64)| {
        format!(
            "<enumeratedValue><name>{name}</name><description>{text}</description>\
             <value>{number}</value></enumeratedValue>"
        )
    };
    format!("<enumeratedValues>{}</enumeratedValues>", String::from_iter(all.iter().map(value)))
}

fn without_digits(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

#[derive(Clone)]
pub struct Register {
    pub peripheral: String,
    pub base: u64,
    pub name: String,
    pub description: String,
    pub address: u64,
    pub size: u64,
    pub reset: u64,
    pub fields: Vec<(String, u64)>,
    /// More elements of its `<register>`.
    pub xml: String,
    /// More elements of its fields, by mask.
    pub marks: BTreeMap<u64, String>,
}

#[derive(Clone, Default)]
pub struct File {
    pub registers: Vec<Register>,
    pub interrupts: Vec<(String, u64)>,
    /// So many registers in a row form a cluster; with 0 the file is flat.
    pub cluster_size: usize,
    /// Whether it has `dim` and `derivedFrom` wherever they say the same.
    pub is_compact: bool,
    /// By peripheral, more elements of its `<peripheral>` and of its `<registers>`.
    pub xml: BTreeMap<String, [String; 2]>,
}

impl File {
    /// The S32K311's peripherals whose names begin with one of `prefixes`.
    pub fn of(prefixes: &[&str]) -> Self {
        Self::of_table(&super::table("S32K311"), prefixes)
    }

    /// The same of any chip's table.
    pub fn of_table(table: &str, prefixes: &[&str]) -> Self {
        let (mut file, mut base) = (Self::default(), 0);
        let plain = |name: &str| name.replace("][", "_").replace(['[', ']'], "").replace('.', "_");
        for row in table.lines().skip(1) {
            let [kind, peripheral, register, field, value] = Vec::from_iter(row.split(','))[..]
            else {
                panic!("{row}")
            };
            let hex = value.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16));
            let value = hex.unwrap_or_else(|| value.parse()).unwrap();
            match kind {
                "irq" => file.interrupts.push((field.into(), value)),
                _ if !prefixes.iter().any(|it| peripheral.starts_with(it)) => {}
                "base" => base = value,
                "address" => file.registers.push(Register {
                    peripheral: peripheral.into(),
                    base,
                    name: plain(register),
                    description: format!("At {value:X}"),
                    address: value,
                    size: 32,
                    reset: 0,
                    fields: Vec::new(),
                    xml: String::new(),
                    marks: BTreeMap::new(),
                }),
                "width" => file.registers.last_mut().unwrap().size = value,
                _ => file.registers.last_mut().unwrap().fields.push((field.into(), value)),
            }
        }
        for Register { address, reset, fields, .. } in &mut file.registers {
            *reset = (*address % 251) & fields.iter().fold(0, |bits, field| bits | field.1);
        }
        file
    }

    pub fn register(&mut self, path: &str) -> &mut Register {
        self.registers
            .iter_mut()
            .find(|it| format!("{}.{}", it.peripheral, it.name) == path)
            .unwrap()
    }

    /// Gives each element of an array the fields that the table has only for the first.
    pub fn fill_arrays(&mut self) {
        let mut first = BTreeMap::new();
        for it in &mut self.registers {
            let fields =
                first.entry((it.peripheral.clone(), without_digits(&it.name))).or_default();
            match it.fields.is_empty() {
                true => it.fields.clone_from(fields),
                false => fields.clone_from(&it.fields),
            }
        }
    }

    /// Adds elements to the field `PERIPHERAL.REGISTER.FIELD`.
    pub fn mark(&mut self, path: &str, xml: &str) {
        let (register, field) = path.rsplit_once('.').unwrap();
        let register = self.register(register);
        let mask = register.fields.iter().find(|it| it.0 == field).unwrap().1;
        *register.marks.entry(mask).or_default() += xml;
    }

    /// Adds a copy of a register to its peripheral, `distance` bytes further on.
    pub fn repeat(&mut self, path: &str, name: &str, distance: u64) -> &mut Register {
        let old = self.register(path).clone();
        let at = self.registers.iter().rposition(|it| it.peripheral == old.peripheral).unwrap() + 1;
        let new = Register { name: name.into(), address: old.address + distance, ..old };
        self.registers.insert(at, new);
        &mut self.registers[at]
    }

    /// Adds a copy of a peripheral.
    pub fn repeat_peripheral(&mut self, old: &str, name: &str, base: u64) {
        let copies = self.registers.iter().filter(|it| it.peripheral == old).map(|it| Register {
            peripheral: name.into(),
            base,
            address: it.address - it.base + base,
            ..it.clone()
        });
        self.registers.extend(Vec::from_iter(copies));
    }

    /// Respells, regroups, thins out and marks the file, and gives it alternates, in a way that
    /// depends on the seed alone. An even seed makes it compact.
    pub fn vary(&mut self, seed: u64) {
        let roll = |question: &str, about: &[&str], limit: u64| {
            let mut hasher = DefaultHasher::new();
            (seed, question, about).hash(&mut hasher);
            hasher.finish() % limit
        };
        let respelt = |name: &str, way: u64| match way {
            0 => name.to_lowercase(),
            1 => format!("Nxp_{name}"),
            _ => format!("R{}", String::from_iter(name.chars().rev())),
        };
        self.fill_arrays();
        self.is_compact = seed.is_multiple_of(2);
        self.cluster_size = if self.is_compact { 0 } else { 2 + roll("size", &[], 6) as usize };
        for mut it in std::mem::take(&mut self.registers) {
            // In a compact file, instances and elements share their fate.
            let mut place = format!("{}.{}", it.peripheral, it.name);
            if self.is_compact {
                place = without_digits(&place);
                let bits = it.fields.iter().fold(0, |bits, field| bits | field.1);
                (it.reset, it.description) = (roll("reset", &[&place], 251) & bits, place.clone());
            }
            if it.name != "STAT" && roll("lacks", &[&place], 10) == 0 {
                continue;
            }
            it.fields.retain(|field| roll("lacks", &[&place, &field.0], 10) > 0);
            for (name, mask) in &mut it.fields {
                // A flag is one wherever it stands, and any one register may lack a right.
                let is_bit = mask.is_power_of_two();
                let mark = match roll("mark", &[&without_digits(name)], 12) {
                    0 if is_bit => FLAG.into(),
                    1 | 2 => values(&[("NONE", "Zero", 0), ("SOME", "One", 1)]),
                    _ if is_bit && roll("access", &[&place, name], 12) == 0 => READ_ONLY.into(),
                    _ => String::new(),
                };
                it.marks.insert(*mask, mark);
                *name = respelt(name, roll("name", &[&place, name], 2));
            }
            it.peripheral = respelt(&it.peripheral, roll("name", &[], 3));
            it.name = respelt(&it.name, roll("name", &[&place], 3));
            let (name, xml) =
                (&it.name, format!("<alternateRegister>{}</alternateRegister>", it.name));
            let alternate = Register { name: format!("ALT_{name}"), xml, ..it.clone() };
            self.registers.push(it);
            self.registers.extend((roll("alternate", &[&place], 20) == 0).then_some(alternate));
        }
        let chosen = roll("alternate", &[], self.registers.len() as u64) as usize;
        let Register { peripheral, base, .. } = self.registers[chosen].clone();
        self.repeat_peripheral(&peripheral, "OTHER_MODE", base);
        let xml = format!("<alternatePeripheral>{peripheral}</alternatePeripheral>");
        self.xml.insert("OTHER_MODE".into(), [xml, String::new()]);
        self.interrupts.retain(|it| roll("lacks", &[&it.0], 10) > 0);
        self.interrupts.iter_mut().for_each(|it| it.0 = respelt(&it.0, roll("name", &[&it.0], 3)));
    }

    pub fn write(&self, file: &str, device: &str) -> PathBuf {
        let interrupt = |(name, number): &(String, u64)| {
            format!("<interrupt><name>{name}</name><value>{number}</value></interrupt>\n")
        };
        let mut interrupts = String::from_iter(self.interrupts.iter().map(interrupt));
        let mut xml = format!("<device><name>{device}</name><size>32</size><peripherals>\n");
        let mut earlier = BTreeMap::new();
        for own in self.registers.chunk_by(|a, b| a.peripheral == b.peripheral) {
            let Register { peripheral, base, .. } = &own[0];
            let [head, more] = self.xml.get(peripheral).cloned().unwrap_or_default();
            let mut registers = format!("<registers>\n{}{more}</registers>", self.items(own));
            let (first, mut attribute) =
                (*earlier.entry(registers.clone()).or_insert(peripheral), String::new());
            if self.is_compact && first != peripheral {
                (attribute, registers) = (format!(" derivedFrom='{first}'"), String::new());
            }
            xml += &format!(
                "<peripheral{attribute}><name>{peripheral}</name>{head}<baseAddress>{base}</baseAddress>\
                 {}{registers}</peripheral>\n",
                std::mem::take(&mut interrupts)
            );
        }
        let path = scratch("s32k3/made").join(format!("{file}.svd"));
        write(&path, xml + "</peripherals></device>");
        path
    }

    fn items(&self, own: &[Register]) -> String {
        let base = own[0].base;
        if self.cluster_size == 0 {
            let runs = own.chunk_by(|a, b| self.is_compact && b.follows(a));
            return runs.map(|run| run[0].text(base, run.len())).collect();
        }
        let cluster = |(number, group): (usize, &[Register])| {
            let start = group.iter().map(|it| it.address).min().unwrap();
            format!(
                "<cluster><name>G{number}</name><addressOffset>{}</addressOffset>{}</cluster>",
                start - base,
                String::from_iter(group.iter().map(|it| it.text(start, 1)))
            )
        };
        own.chunks(self.cluster_size).enumerate().map(cluster).collect()
    }
}

impl Register {
    fn numbered(&self) -> Option<(&str, usize)> {
        let stem = self.name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, self.name[stem.len()..].parse().ok()?))
    }

    /// Whether it can be the next element of the other's array.
    fn follows(&self, other: &Self) -> bool {
        other.numbered().is_some_and(|(stem, number)| self.numbered() == Some((stem, number + 1)))
            && self.address == other.address + other.size / 8
            && self.contents() == other.contents()
    }

    /// The register, or an array of `count` that begins with it.
    fn text(&self, start: u64, count: usize) -> String {
        let name = match self.numbered().filter(|_| count > 1) {
            Some((stem, first)) => format!(
                "<dim>{count}</dim><dimIncrement>{}</dimIncrement><dimIndex>{first}-{}</dimIndex>\
                 <name>{stem}%s</name>",
                self.size / 8,
                first + count - 1
            ),
            None => format!("<name>{}</name>", self.name),
        };
        let (offset, contents) = (self.address - start, self.contents());
        format!("<register>{name}<addressOffset>{offset}</addressOffset>{contents}</register>\n")
    }

    fn contents(&self) -> String {
        let Self { description, size, reset, xml, .. } = self;
        let field = |(name, mask): &(String, u64)| {
            let range = format!("[{}:{}]", mask.ilog2(), mask.trailing_zeros());
            let marks = self.marks.get(mask).map_or("", String::as_str);
            format!("<field><name>{name}</name><bitRange>{range}</bitRange>{marks}</field>")
        };
        format!(
            "<description>{description}</description><size>{size}</size>\
             <resetValue>{reset}</resetValue>{xml}<fields>{}</fields>",
            String::from_iter(self.fields.iter().map(field))
        )
    }
}
