//! SVD files of the S32K311, made from its table and then varied as a vendor's might be.

use std::path::PathBuf;

use pacsmith_test_support::{scratch, write};

#[derive(Clone)]
pub struct Register {
    pub peripheral: String,
    pub base: u64,
    pub name: String,
    pub address: u64,
    pub size: u64,
    pub reset: u64,
    pub fields: Vec<(String, u64)>,
    /// More elements of its `<register>`.
    pub xml: String,
}

#[derive(Clone, Default)]
pub struct File {
    pub registers: Vec<Register>,
    pub interrupts: Vec<(String, u64)>,
    /// So many registers in a row form a cluster; with 0 the file is flat.
    pub cluster_size: usize,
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
                    address: value,
                    size: 32,
                    reset: 0,
                    fields: Vec::new(),
                    xml: String::new(),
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

    /// Respells, regroups and thins out the file, in a way that depends on the seed alone.
    pub fn vary(&mut self, mut seed: u64) {
        let mut below = |limit: u64| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) % limit
        };
        let respelt = |name: &str, way: u64| match way {
            0 => name.to_lowercase(),
            1 => format!("Nxp_{name}"),
            _ => format!("R{}", String::from_iter(name.chars().rev())),
        };
        let way = below(3);
        self.cluster_size = 2 + below(6) as usize;
        self.registers.retain(|it| it.name == "STAT" || below(10) > 0);
        for register in &mut self.registers {
            register.peripheral = respelt(&register.peripheral, way);
            register.name = respelt(&register.name, below(3));
            register.fields.retain(|_| below(10) > 0);
            register.fields.iter_mut().for_each(|it| it.0 = respelt(&it.0, below(2)));
        }
        self.interrupts.retain(|_| below(10) > 0);
        self.interrupts.iter_mut().for_each(|it| it.0 = respelt(&it.0, below(3)));
    }

    pub fn write(&self, file: &str, device: &str) -> PathBuf {
        let interrupt = |(name, number): &(String, u64)| {
            format!("<interrupt><name>{name}</name><value>{number}</value></interrupt>\n")
        };
        let mut interrupts = String::from_iter(self.interrupts.iter().map(interrupt));
        let mut xml = format!("<device><name>{device}</name><size>32</size><peripherals>\n");
        for own in self.registers.chunk_by(|a, b| a.peripheral == b.peripheral) {
            let Register { peripheral, base, .. } = &own[0];
            xml +=
                &format!("<peripheral><name>{peripheral}</name><baseAddress>{base}</baseAddress>");
            xml += &(std::mem::take(&mut interrupts) + "<registers>\n");
            for (number, group) in own.chunks(self.cluster_size.max(1)).enumerate() {
                let start = group.iter().map(|it| it.address).min().unwrap();
                let inside = |start| String::from_iter(group.iter().map(|it| it.text(start)));
                xml += &match self.cluster_size {
                    0 => inside(*base),
                    _ => format!(
                        "<cluster><name>G{number}</name><addressOffset>{}</addressOffset>{}</cluster>",
                        start - base,
                        inside(start)
                    ),
                };
            }
            xml += "</registers></peripheral>\n";
        }
        let path = scratch("s32k3/made").join(format!("{file}.svd"));
        write(&path, xml + "</peripherals></device>");
        path
    }
}

impl Register {
    fn text(&self, start: u64) -> String {
        let Self { name, address, size, reset, xml, .. } = self;
        let field = |(name, mask): &(String, u64)| {
            let range = format!("[{}:{}]", mask.ilog2(), mask.trailing_zeros());
            format!("<field><name>{name}</name><bitRange>{range}</bitRange></field>")
        };
        format!(
            "<register><name>{name}</name><description>At {address:X}</description>\
             <addressOffset>{}</addressOffset><size>{size}</size><resetValue>{reset}</resetValue>{xml}\
             <fields>{}</fields></register>\n",
            address - start,
            String::from_iter(self.fields.iter().map(field))
        )
    }
}
