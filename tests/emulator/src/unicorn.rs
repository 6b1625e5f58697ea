//! The few calls of Unicorn 2 that are needed, against the system's library (`libunicorn-dev`).
//! The unicorn-engine crate would build bindgen and the whole emulator on every new machine.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

type Engine = *mut c_void;
type Data = *mut c_void;
type MmioRead = extern "C" fn(Engine, u64, c_uint, Data) -> u64;
type MmioWrite = extern "C" fn(Engine, u64, c_uint, u64, Data);

#[link(name = "unicorn")]
unsafe extern "C" {
    fn uc_open(arch: c_int, mode: c_int, engine: *mut Engine) -> c_int;
    fn uc_close(engine: Engine) -> c_int;
    fn uc_ctl(engine: Engine, control: c_int, ...) -> c_int;
    fn uc_strerror(code: c_int) -> *const c_char;
    fn uc_mem_map(engine: Engine, address: u64, size: usize, permissions: u32) -> c_int;
    fn uc_mmio_map(
        engine: Engine,
        address: u64,
        size: usize,
        read: MmioRead,
        read_data: Data,
        write: MmioWrite,
        write_data: Data,
    ) -> c_int;
    fn uc_mem_write(engine: Engine, address: u64, bytes: *const u8, size: usize) -> c_int;
    fn uc_mem_read(engine: Engine, address: u64, bytes: *mut u8, size: usize) -> c_int;
    fn uc_reg_write(engine: Engine, register: c_int, value: *const u32) -> c_int;
    fn uc_reg_read(engine: Engine, register: c_int, value: *mut u32) -> c_int;
    fn uc_hook_add(
        engine: Engine,
        hook: *mut usize,
        kinds: c_int,
        callback: *const c_void,
        data: Data,
        begin: u64,
        end: u64,
        ...
    ) -> c_int;
    fn uc_emu_start(engine: Engine, begin: u64, until: u64, timeout: u64, count: usize) -> c_int;
    fn uc_emu_stop(engine: Engine) -> c_int;
}

const ARCH_ARM: c_int = 1;
const MODE_THUMB: c_int = 1 << 4;
const SET_CPU_MODEL: c_int = 0x4400_0007;
const HOOK_EXCEPTION: c_int = 1 << 0;
const HOOK_CODE: c_int = 1 << 2;
const HOOK_READ_AND_WRITE: c_int = (1 << 10) | (1 << 11);
const MEMORY_WRITE: c_int = 17;
const READ_AND_EXECUTE: u32 = 0b101;
const WRITE: u32 = 0b010;

/// The chip's peripherals, the core's, and those on a Cortex-M0+'s own port.
const DEVICES: u32 = 0x4000_0000;
const SYSTEM: u32 = 0xE000_0000;
const CORE_PORT: u32 = 0xF000_0000;
const DEVICE_SPACE: usize = 0x80_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum Core {
    M0 = 7,
    M4 = 9,
    M7 = 10,
}

#[derive(Clone, Copy)]
pub enum Register {
    Lr = 10,
    Pc = 11,
    Sp = 12,
    R0 = 66,
    R1 = 67,
    Primask = 123,
}

/// What watches a run, and answers for the peripherals.
pub trait Observer {
    fn instruction(&mut self, cpu: Cpu, address: u32);
    fn memory(&mut self, is_write: bool, address: u32, size: u32);
    fn device_read(&mut self, cpu: Cpu, address: u32, size: u32) -> u32;
    fn device_write(&mut self, cpu: Cpu, address: u32, size: u32, value: u32);
}

/// A running engine. It is only handed out while its `Unicorn` lives.
#[derive(Clone, Copy)]
pub struct Cpu(Engine);

pub struct Unicorn<'a, O> {
    pub cpu: Cpu,
    _observer: &'a RefCell<O>,
}

fn outcome(code: c_int) -> Result<(), String> {
    // SAFETY: Unicorn has a static string for every code.
    let message = || unsafe { CStr::from_ptr(uc_strerror(code)) }.to_string_lossy().into_owned();
    if code == 0 { Ok(()) } else { Err(message()) }
}

#[track_caller]
fn check(code: c_int) {
    outcome(code).expect("Unicorn accepts the call");
}

fn observe<O, T>(data: Data, action: impl FnOnce(&mut O) -> T) -> T {
    // SAFETY: every callback's data is the observer that its `Unicorn` borrows.
    action(&mut unsafe { &*data.cast::<RefCell<O>>() }.borrow_mut())
}

extern "C" fn on_code<O: Observer>(engine: Engine, address: u64, _size: u32, data: Data) {
    observe(data, |observer: &mut O| observer.instruction(Cpu(engine), address as u32));
}

extern "C" fn on_memory<O: Observer>(
    _: Engine,
    kind: c_int,
    at: u64,
    size: c_int,
    _: i64,
    data: Data,
) {
    observe(data, |observer: &mut O| observer.memory(kind == MEMORY_WRITE, at as u32, size as u32));
}

extern "C" fn on_exception(engine: Engine, _number: u32, _: Data) {
    Cpu(engine).stop();
}

extern "C" fn on_read<O: Observer, const BASE: u32>(
    engine: Engine,
    at: u64,
    size: c_uint,
    data: Data,
) -> u64 {
    observe(data, |observer: &mut O| observer.device_read(Cpu(engine), BASE + at as u32, size))
        .into()
}

extern "C" fn on_write<O: Observer, const BASE: u32>(
    engine: Engine,
    at: u64,
    size: c_uint,
    value: u64,
    data: Data,
) {
    let address = BASE + at as u32;
    observe(data, |observer: &mut O| {
        observer.device_write(Cpu(engine), address, size, value as u32)
    });
}

impl<'a, O: Observer> Unicorn<'a, O> {
    /// An engine that stops at any exception, `bkpt` included.
    pub fn new(core: Core, observer: &'a RefCell<O>) -> Self {
        let mut engine = std::ptr::null_mut();
        let data = std::ptr::from_ref(observer).cast_mut().cast();
        let hooks = [
            (HOOK_CODE, on_code::<O> as *const c_void),
            (HOOK_READ_AND_WRITE, on_memory::<O> as *const c_void),
            (HOOK_EXCEPTION, on_exception as *const c_void),
        ];
        let devices: [(u32, MmioRead, MmioWrite); 3] = [
            (DEVICES, on_read::<O, DEVICES>, on_write::<O, DEVICES>),
            (SYSTEM, on_read::<O, SYSTEM>, on_write::<O, SYSTEM>),
            (CORE_PORT, on_read::<O, CORE_PORT>, on_write::<O, CORE_PORT>),
        ];
        // SAFETY: each callback has its kind's signature, and the observer outlives the engine.
        unsafe {
            check(uc_open(ARCH_ARM, MODE_THUMB, &mut engine));
            check(uc_ctl(engine, SET_CPU_MODEL, core as c_int));
            for (kinds, callback) in hooks {
                // A range that ends before it begins means every address.
                check(uc_hook_add(engine, &mut 0, kinds, callback, data, 1, 0));
            }
            for (base, read, write) in devices {
                check(uc_mmio_map(engine, base.into(), DEVICE_SPACE, read, data, write, data));
            }
        }
        Self { cpu: Cpu(engine), _observer: observer }
    }
}

impl<O> Drop for Unicorn<'_, O> {
    fn drop(&mut self) {
        // SAFETY: the engine is open, and is not used again.
        check(unsafe { uc_close(self.cpu.0) });
    }
}

impl Cpu {
    /// Adds memory in which every byte is `byte`.
    pub fn map(self, start: u32, size: u32, is_writable: bool, byte: u8) {
        let permissions = READ_AND_EXECUTE | if is_writable { WRITE } else { 0 };
        // SAFETY: the engine is open.
        check(unsafe { uc_mem_map(self.0, start.into(), size as usize, permissions) });
        self.write(start, &vec![byte; size as usize]).expect("the memory is there");
    }

    pub fn write(self, address: u32, bytes: &[u8]) -> Result<(), String> {
        // SAFETY: the engine is open, and the length is the slice's.
        outcome(unsafe { uc_mem_write(self.0, address.into(), bytes.as_ptr(), bytes.len()) })
    }

    pub fn read<const N: usize>(self, address: u32) -> Result<[u8; N], String> {
        let mut bytes = [0; N];
        // SAFETY: the engine is open, and the length is the array's.
        outcome(unsafe { uc_mem_read(self.0, address.into(), bytes.as_mut_ptr(), N) })?;
        Ok(bytes)
    }

    pub fn get(self, register: Register) -> u32 {
        let mut value = 0;
        // SAFETY: the engine is open, and every `Register` has 32 bits.
        check(unsafe { uc_reg_read(self.0, register as c_int, &mut value) });
        value
    }

    pub fn set(self, register: Register, value: u32) {
        // SAFETY: the engine is open, and every `Register` has 32 bits.
        check(unsafe { uc_reg_write(self.0, register as c_int, &value) });
    }

    /// Runs from a Thumb address until an exception, a `wfi` or `stop`.
    pub fn run(self, from: u32) -> Result<(), String> {
        // SAFETY: the engine is open.
        outcome(unsafe { uc_emu_start(self.0, from.into(), u32::MAX.into(), 0, 0) })
    }

    pub fn stop(self) {
        // SAFETY: the engine is open.
        check(unsafe { uc_emu_stop(self.0) });
    }
}
