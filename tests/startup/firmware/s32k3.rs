//! Uses each kind of memory of an S32K3, the FPU, eDMA's addresses and a clock gate. If STM_0's counter
//! is not 0, it first jumps to the vector table at that address.

#![no_std]
#![no_main]

mod host;

use core::hint::black_box;

static mut DATA: [u8; 3] = [1, 2, 3];
#[unsafe(link_section = ".dtcm.data")]
static mut FAST: u16 = 0xBEEF;
#[unsafe(link_section = ".dflash.rodata")]
static CALIBRATION: u32 = 77;

#[unsafe(link_section = ".itcm.data")]
#[inline(never)]
extern "C" fn in_itcm(x: f32) -> f32 {
    x * 1.5
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let next = pac::STM_0.cnt().read().bits();
    if next != 0 {
        pac::STM_0.cnt().write_zeroed(|r| r);
        // SAFETY: the test names a program's table.
        unsafe { pac::startup::jump(next as usize) }
    }
    // SAFETY: nothing else uses these statics.
    unsafe {
        assert!((&raw const DATA).read_volatile() == [1, 2, 3]);
        assert!((&raw const FAST).read_volatile() == 0xBEEF);
    }
    assert!(*black_box(&CALIBRATION) == 77);
    let function = black_box(in_itcm as extern "C" fn(f32) -> f32);
    assert!((8..0x8000).contains(&(function as usize)));
    assert!(function(black_box(2.0)) == 3.0);
    // eDMA has the TCMs at other addresses, and all else where the core has it.
    let tcd = pac::tcd::Descriptor::ZERO;
    let (fast, code) = (&raw const FAST as u32, function as usize as u32);
    for (core, engine) in [
        (fast, fast - 0x2000_0000 + 0x2100_0000),
        (code, code + 0x1100_0000),
        (0x2040_8000, 0x2040_8000),
        (0x2100_0000, 0x2100_0000),
        (0x4032_801C, 0x4032_801C),
    ] {
        assert!(tcd.saddr().with_saddr(black_box(core)).bits() == engine);
        assert!(tcd.daddr().with_daddr(black_box(core)).bits() == engine);
    }
    assert!(tcd.dlast_sga().with_dlast_sga(0x2000_0020).bits() == 0x2100_0020);
    assert!(tcd.dlast_sga().with_dlast_sga(0x20).bits() == 0x20);
    assert!(pac::LPUART_0.clock_gate().enable().is_ok());
    assert!(pac::LPUART_0.clock_gate().enable().is_ok());
    host::pass()
}
