//! What a built-in chip's table says, which neither an SVD nor a fix has touched.

use foldhash::HashMap;

use crate::base::diagnostic::Result;
use crate::base::names::underscored;
use crate::chips::Chip;
use crate::input::builtin;
use crate::model::{Device, Interrupt, Peripheral};

/// Empty for a chip that is not built in.
#[derive(Default)]
pub struct Documented {
    pub peripherals: Vec<DocumentedPeripheral>,
    interrupts: Vec<(String, u32)>,
}

pub struct DocumentedPeripheral {
    /// As the profile has it, and as the vendor's header has it.
    pub names: [String; 2],
    base: u64,
    /// The `underscored` name and the bytes of each register at an address.
    pub registers: HashMap<u64, Vec<(String, u64)>>,
}

impl Documented {
    pub fn of(device: &Device) -> Result<Self> {
        let Some(chip) = Chip::of(device) else { return Ok(Self::default()) };
        Ok(match &chip.family.registers {
            Some(data) => Self::of_built_in(&builtin::load(chip, data)?),
            None => Self::of_table(chip),
        })
    }

    fn of_built_in(device: &Device) -> Self {
        let peripherals = device.peripherals.iter().map(|it| {
            let registers = it.registers().into_iter();
            let registers = registers.map(|it| (it.name(), it.address, it.register.size.into()));
            DocumentedPeripheral::new([&it.info.name; 2].map(|it| &**it), it.base, registers)
        });
        let interrupts = device.interrupts.iter().map(|it| (it.info.name.to_string(), it.number));
        Self { peripherals: peripherals.collect(), interrupts: interrupts.collect() }
    }

    fn of_table(chip: Chip) -> Self {
        let widths = HashMap::<_, _>::from_iter(chip.widths());
        let peripherals = chip.peripherals().into_iter().map(|known| {
            let registers = known.registers.iter().filter_map(|&(name, address)| {
                Some((name.to_owned(), address, *widths.get(&[known.c_name, name])?))
            });
            DocumentedPeripheral::new([&known.name, known.c_name], known.base, registers)
        });
        let interrupts = chip.c_interrupts().map(|(name, number)| (name.to_owned(), number));
        Self { peripherals: peripherals.collect(), interrupts: interrupts.collect() }
    }

    /// The device's own number, where the table spells the interrupt otherwise.
    pub fn number(&self, interrupt: &Interrupt) -> u32 {
        let is_meant = |name: &str| interrupt.info.names().any(|it| it.eq_ignore_ascii_case(name));
        self.interrupts.iter().find(|it| is_meant(&it.0)).map_or(interrupt.number, |it| it.1)
    }

    /// The address and the bytes of the register that the device has in this place, if the table
    /// knows it. Arrays are numbered in many ways, so its offset counts for more than its name.
    pub fn place(
        &self,
        peripheral: &Peripheral,
        name: &str,
        (address, bytes): (u64, u64),
    ) -> Option<(u64, u64)> {
        let is_meant =
            |it: &&DocumentedPeripheral| it.names.iter().any(|it| peripheral.info.is_called(it));
        let known = self.peripherals.iter().find(is_meant)?;
        let width = |all: &[(String, u64)]| all.iter().find(|it| it.0 == name).map(|it| it.1);
        let moved = address.wrapping_sub(peripheral.base).wrapping_add(known.base);
        match known.registers.get(&moved) {
            Some(all) => Some((moved, width(all).unwrap_or(bytes))),
            None => known.registers.iter().find_map(|(&at, all)| Some((at, width(all)?))),
        }
    }
}

impl DocumentedPeripheral {
    fn new(names: [&str; 2], base: u64, all: impl Iterator<Item = (String, u64, u64)>) -> Self {
        let mut registers = HashMap::<_, Vec<_>>::default();
        for (name, address, bits) in all {
            registers.entry(address).or_default().push((underscored(&name), bits / 8));
        }
        Self { names: names.map(String::from), base, registers }
    }
}
