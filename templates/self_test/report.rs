//! The report: its lines, its counts and the exit status, all by semihosting.

use core::arch::asm;
use core::fmt::{Arguments, Write};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

const SYS_WRITE0: usize = 0x04;
const SYS_EXIT: usize = 0x18;
const APPLICATION_EXIT: usize = 0x2_0026;
const RUN_TIME_ERROR: usize = 0x2_0023;

static PASSED: AtomicU32 = AtomicU32::new(0);
static FAILED: AtomicU32 = AtomicU32::new(0);
static NOT_CHECKED: AtomicU32 = AtomicU32::new(0);

pub fn passed(count: u32, what: Arguments) {
    if count > 0 {
        add(&PASSED, count);
        line(format_args!("ok: {what}"));
    }
}

pub fn failed(what: Arguments) {
    add(&FAILED, 1);
    line(format_args!("FAILED: {what}"));
}

pub fn not_checked(count: u32, what: Arguments) {
    if count > 0 {
        add(&NOT_CHECKED, count);
        line(format_args!("not checked: {what}"));
    }
}

/// How many checks have failed so far.
pub fn failures() -> u32 {
    FAILED.load(Relaxed)
}

/// Counts one check, whose error says what went wrong.
pub fn outcome(what: Arguments, result: Result<(), &str>) {
    match result {
        Ok(()) => passed(1, what),
        Err(fault) => failed(format_args!("{what}: {fault}")),
    }
}

pub fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

pub fn finish() -> ! {
    let [passed, failed, not_checked] = [&PASSED, &FAILED, &NOT_CHECKED].map(|it| it.load(Relaxed));
    line(format_args!("{passed} passed, {failed} failed, {not_checked} not checked"));
    call(SYS_EXIT, if failed == 0 { APPLICATION_EXIT } else { RUN_TIME_ERROR });
    loop {
        crate::chip::feed_watchdog();
        // SAFETY: this only waits.
        unsafe { asm!("wfi") };
    }
}

pub fn line(text: Arguments) {
    crate::chip::feed_watchdog();
    let mut buffer = Buffer { bytes: [0; 128], length: 0 };
    let _ = writeln!(buffer, "{text}");
    buffer.flush();
}

fn add(counter: &AtomicU32, count: u32) {
    counter.store(counter.load(Relaxed) + count, Relaxed);
}

fn call(operation: usize, argument: usize) {
    // SAFETY: the debugger only reads what the argument points to.
    unsafe { asm!("bkpt 0xAB", inout("r0") operation => _, in("r1") argument) };
}

/// Each call stops the core for long, so text goes in pieces. probe-rs reads a piece 128 bytes at a
/// time, which must not lead past the end of RAM.
struct Buffer {
    bytes: [u8; 128],
    length: usize,
}

impl Buffer {
    fn flush(&mut self) {
        self.bytes[self.length] = 0;
        call(SYS_WRITE0, self.bytes.as_ptr() as usize);
        self.length = 0;
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        for byte in text.bytes() {
            if self.length == self.bytes.len() - 1 {
                self.flush();
            }
            self.bytes[self.length] = byte;
            self.length += 1;
        }
        Ok(())
    }
}
