//! How test firmware reports, through semihosting.

use core::fmt::Write;

const SYS_WRITE0: usize = 0x04;
const SYS_EXIT: usize = 0x18;
const APPLICATION_EXIT: usize = 0x2_0026;
const RUN_TIME_ERROR: usize = 0x2_0023;

fn call(operation: usize, argument: usize) {
    // SAFETY: the emulator only reads what the argument points to.
    unsafe { core::arch::asm!("bkpt 0xAB", inout("r0") operation => _, in("r1") argument) };
}

fn exit(reason: usize) -> ! {
    loop {
        call(SYS_EXIT, reason);
    }
}

pub fn pass() -> ! {
    exit(APPLICATION_EXIT)
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.bytes().for_each(|byte| call(SYS_WRITE0, [byte, 0].as_ptr() as usize));
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let _ = writeln!(Console, "{info}");
    exit(RUN_TIME_ERROR)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    panic!("hard fault at {:#X}", frame.pc())
}
