//! Uses each kind of memory of an S32K3, the FPU and a clock gate.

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
    // SAFETY: nothing else uses these statics.
    unsafe {
        assert!((&raw const DATA).read_volatile() == [1, 2, 3]);
        assert!((&raw const FAST).read_volatile() == 0xBEEF);
    }
    assert!(*black_box(&CALIBRATION) == 77);
    let function = black_box(in_itcm as extern "C" fn(f32) -> f32);
    assert!((8..0x8000).contains(&(function as usize)));
    assert!(function(black_box(2.0)) == 3.0);
    assert!(pac::LPUART_0.clock_gate().enable().is_ok());
    assert!(pac::LPUART_0.clock_gate().enable().is_ok());
    host::pass()
}
