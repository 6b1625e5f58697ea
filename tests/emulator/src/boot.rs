//! Boots an image from its reset vector, over poisoned RAM, and reports what it did.

use std::cell::RefCell;
use std::error::Error;
use std::path::{Path, PathBuf};

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};
use serde_json::{Value, json};

use crate::chip::{Chip, Kind};
use crate::devices::{Devices, VTOR};
use crate::ram::Ram;
use crate::unicorn::{Cpu, Observer, Register, Unicorn};

const POISON: u8 = 0xA5;
const ERASED: u8 = 0xFF;
const BKPT_SEMIHOSTING: [u8; 2] = [0xAB, 0xBE];
const WFI: [u8; 2] = [0x30, 0xBF];
const DSB: [u8; 4] = [0xBF, 0xF3, 0x4F, 0x8F];
const ISB: [u8; 4] = [0xBF, 0xF3, 0x6F, 0x8F];
const SYS_WRITE0: u32 = 0x04;
const SYS_EXIT: u32 = 0x18;
const APPLICATION_EXIT: u32 = 0x2_0026;
/// The instructions after which a start-up that has not reached `main` is stopped.
const BEFORE_MAIN: u64 = 1_000_000;
/// More than start-up's own use of the stack.
const STARTUP_STACK: u32 = 64;
/// How often a sleeping core is woken, so that every example shows a whole period.
const WAKE_UPS: usize = 2;

#[derive(Default)]
pub struct Options {
    /// Where the vector table is: above 0 for an application that a bootloader starts.
    pub vectors: u32,
    /// Registers' values at the start, by address.
    pub presets: Vec<(u32, u32)>,
    pub serial_input: String,
    /// A second program in flash.
    pub other_image: Option<PathBuf>,
    /// The function whose calls are counted.
    pub watched: Option<String>,
    /// The instructions after which `main` is stopped.
    pub limit: u64,
}

struct Watcher {
    ram: Ram,
    devices: Devices,
    instructions: u64,
    limit: u64,
    allowed_in_main: u64,
    main: Option<u32>,
    stack_start: u32,
    at_main: Value,
    accesses: Vec<Value>,
    /// The count of instructions at the last store to a device.
    last_store: u64,
    /// That count for each store that a DSB and an ISB follow at once.
    fenced_stores: Vec<u64>,
    watched: Option<u32>,
    /// The return address and the starting count of the watched call that is under way.
    call: Option<(u32, u64)>,
    calls: Vec<u64>,
}

impl Watcher {
    fn log(&mut self, cpu: Cpu, kind: &str, address: u32, size: u32, value: u32) {
        self.accesses.push(json!({
            "instruction": self.instructions,
            "kind": kind,
            "address": address,
            "size": size,
            "value": value,
            "masked": cpu.get(Register::Primask) == 1,
        }));
    }
}

impl Observer for Watcher {
    fn instruction(&mut self, cpu: Cpu, address: u32) {
        self.ram.end_instruction();
        if self.main.take_if(|main| *main == address).is_some() {
            self.at_main = json!({
                "instructions": self.instructions,
                "unwritten_ecc_bytes": self.ram.written_and_not(true).1,
                "written_flexram_bytes": self.ram.written_and_not(false).0,
                "most_writes": self.ram.most_writes(self.stack_start - STARTUP_STACK..self.stack_start),
                "sp": cpu.get(Register::Sp),
                "vtor": self.devices.word(VTOR),
            });
            self.limit = self.instructions + self.allowed_in_main;
        }
        if let Some((_, start)) = self.call.take_if(|(back, _)| *back == address) {
            self.calls.push(self.instructions - start);
        }
        if self.watched == Some(address) {
            self.call = Some((cpu.get(Register::Lr) & !1, self.instructions));
        }
        if self.instructions == self.last_store
            && (cpu.read(address), cpu.read(address + 4)) == (Ok(DSB), Ok(ISB))
        {
            self.fenced_stores.push(self.last_store);
        }
        self.instructions += 1;
        if self.instructions > self.limit {
            cpu.stop();
        }
    }

    fn memory(&mut self, is_write: bool, address: u32, size: u32) {
        self.ram.access(is_write, address, size);
    }

    fn device_read(&mut self, cpu: Cpu, address: u32, size: u32) -> u32 {
        let value = self.devices.read(address) & (u32::MAX >> (32 - 8 * size));
        self.log(cpu, "read", address, size, value);
        value
    }

    fn device_write(&mut self, cpu: Cpu, address: u32, size: u32, value: u32) {
        self.devices.write(address, size, value);
        self.last_store = self.instructions;
        self.log(cpu, "write", address, size, value & (u32::MAX >> (32 - 8 * size)));
    }
}

pub fn boot(image: &Path, chip: &Chip, options: &Options) -> Result<Value, Box<dyn Error>> {
    let bytes = std::fs::read(image)?;
    let elf = ElfFile32::<LittleEndian>::parse(&*bytes)?;
    let symbol = |name: &str| elf.symbol_by_name(name);
    let address_of = |name: &str| symbol(name).map(|symbol| symbol.address() as u32 & !1);
    let watcher = RefCell::new(Watcher {
        ram: Ram::new(chip),
        devices: Devices::new(&options.presets, &options.serial_input),
        instructions: 0,
        limit: BEFORE_MAIN,
        allowed_in_main: options.limit,
        main: address_of("main"),
        stack_start: 0,
        at_main: Value::Null,
        accesses: Vec::new(),
        last_store: 0,
        fenced_stores: Vec::new(),
        watched: options.watched.as_deref().and_then(address_of),
        call: None,
        calls: Vec::new(),
    });
    let unicorn = Unicorn::new(chip.core, &watcher);
    let cpu = unicorn.cpu;
    let other = options.other_image.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let other =
        other.iter().map(|bytes| ElfFile32::parse(&**bytes)).collect::<Result<Vec<_>, _>>()?;
    program(cpu, chip, other.iter().chain([&elf]))?;
    let vectors = match chip.header.filter(|_| options.vectors == 0) {
        Some(header) => vectors_by_header(cpu, header)?,
        None => options.vectors,
    };
    let stack_start = u32::from_le_bytes(cpu.read(vectors)?);
    watcher.borrow_mut().stack_start = stack_start;
    cpu.set(Register::Sp, stack_start);
    let mut output = String::new();
    let reset = u32::from_le_bytes(cpu.read(vectors + 4)?);
    let end = run(cpu, &watcher, reset, &mut output)
        .unwrap_or_else(|fault| format!("{fault} near {:#010X}", cpu.get(Register::Pc)));
    let watcher = watcher.borrow();
    Ok(json!({
        "end": end,
        "output": output,
        "ram_faults": watcher.ram.faults,
        "written_flexram_bytes": watcher.ram.written_and_not(false).0,
        "at_main": watcher.at_main,
        "accesses": watcher.accesses,
        "fenced_stores": watcher.fenced_stores,
        "calls": watcher.calls,
        "watched_size": options.watched.as_deref().and_then(symbol).map(|symbol| symbol.size()),
    }))
}

/// Does what the boot firmware does.
fn vectors_by_header(cpu: Cpu, header: u32) -> Result<u32, String> {
    let word = |offset| cpu.read(header + offset).map(u32::from_le_bytes);
    if word(0)? != 0x5AA5_5AA5 || word(4)? & 0b1001 != 1 {
        return Err("no boot header starts core 0".to_owned());
    }
    word(0xC)
}

/// Does what a flash programmer does: it can write only flash, and RAM stays as power-on left it.
fn program<'a>(
    cpu: Cpu,
    chip: &Chip,
    images: impl Iterator<Item = &'a ElfFile32<'a, LittleEndian>>,
) -> Result<(), Box<dyn Error>> {
    for &(start, size, _) in chip.memory.iter().filter(|(_, _, kind)| *kind == Kind::Flash) {
        cpu.map(start, size, false, ERASED);
    }
    for (elf, segment) in
        images.flat_map(|elf| elf.elf_program_headers().iter().map(move |it| (elf, it)))
    {
        let data = segment.data(LittleEndian, elf.data()).map_err(|()| "the ELF is truncated")?;
        if segment.p_type(LittleEndian) == object::elf::PT_LOAD && !data.is_empty() {
            let address = segment.p_paddr(LittleEndian);
            cpu.write(address, data).map_err(|_| format!("{address:#X} is not in flash"))?;
        }
    }
    for &(start, size, _) in chip.memory.iter().filter(|(_, _, kind)| *kind != Kind::Flash) {
        cpu.map(start, size, true, POISON);
    }
    Ok(())
}

/// Runs to the end, and says which end it was: `passed`, `failed`, `limit` or `asleep`.
fn run(
    cpu: Cpu,
    watcher: &RefCell<Watcher>,
    reset: u32,
    output: &mut String,
) -> Result<String, String> {
    let mut next = reset;
    let mut pending: Option<Vec<u32>> = None;
    loop {
        if next & 1 == 0 {
            return Err(format!("{next:#X} is not a Thumb address"));
        }
        cpu.run(next)?;
        let pc = cpu.get(Register::Pc);
        let watcher = watcher.borrow();
        if watcher.instructions > watcher.limit {
            return Ok("limit".to_owned());
        } else if cpu.read(pc)? == BKPT_SEMIHOSTING {
            match (cpu.get(Register::R0), cpu.get(Register::R1)) {
                (SYS_EXIT, APPLICATION_EXIT) => return Ok("passed".to_owned()),
                (SYS_EXIT, _) => return Ok("failed".to_owned()),
                (SYS_WRITE0, text) => {
                    let bytes = (text..).map_while(|address| cpu.read(address).ok());
                    output.extend(bytes.map(|[byte]| char::from(byte)).take_while(|&c| c != '\0'));
                }
                (call, _) => return Err(format!("semihosting call {call:#X}")),
            }
            next = (pc + 2) | 1;
        } else if cpu.read(pc - 2)? == WFI {
            // Unicorn has no NVIC. Each enabled interrupt's handler is called in turn through the
            // vector table, and returns to the `wfi`.
            let enabled = || watcher.devices.enabled_interrupts().repeat(WAKE_UPS);
            let Some(irq) = pending.get_or_insert_with(enabled).pop() else {
                return Ok("asleep".to_owned());
            };
            cpu.set(Register::Lr, (pc - 2) | 1);
            next = u32::from_le_bytes(cpu.read(watcher.devices.word(VTOR) + 4 * (16 + irq))?);
        } else {
            return Err("exception".to_owned());
        }
    }
}
