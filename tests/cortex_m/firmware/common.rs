//! What each test program needs: a way to say that it passed or failed.

use cortex_m_semihosting::{debug, hprintln};

pub fn finish(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    finish(debug::EXIT_FAILURE)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    panic!("hard fault")
}

#[cortex_m_rt::exception]
unsafe fn DefaultHandler(number: i16) {
    panic!("interrupt {number} has no handler")
}

pub fn read(address: usize) -> u32 {
    // SAFETY: the tests name only aligned words of the core's registers and of unused RAM.
    unsafe { (address as *const u32).read_volatile() }
}

pub fn write(address: usize, bits: u32) {
    // SAFETY: as in `read`.
    unsafe { (address as *mut u32).write_volatile(bits) }
}
