//! `init_data_bss` and a byte loop each copy 4 KiB in one call, and zero it in another.

#![no_std]
#![no_main]

use counted::WORDS;

core::arch::global_asm!(
    include_str!("../../../../../templates/startup/init_data_bss.s"),
    options(raw)
);

unsafe extern "C" {
    fn init_data_bss();
}

static SOURCE: [u32; WORDS] = [1; WORDS];
static mut MEMORY: [u32; WORDS] = [0; WORDS];

#[unsafe(no_mangle)]
static mut __INIT_TABLE: [usize; 4] = [0; 4];
#[unsafe(no_mangle)]
static mut __ZERO_TABLE: [usize; 3] = [0; 3];

/// What NXP's routine does, for tables of one entry or none.
#[unsafe(no_mangle)]
#[inline(never)]
unsafe extern "C" fn byte_loop() {
    // SAFETY: `main` points the tables at its own statics.
    unsafe {
        if let [1, ram, rom, rom_end] = __INIT_TABLE {
            for index in 0..rom_end - rom {
                (ram as *mut u8).add(index).write_volatile((rom as *const u8).add(index).read());
            }
        }
        if let [1, ram, ram_end] = __ZERO_TABLE {
            for address in ram..ram_end {
                (address as *mut u8).write_volatile(0);
            }
        }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (ram, rom) = (&raw mut MEMORY as usize, &raw const SOURCE as usize);
    for routine in [init_data_bss as unsafe extern "C" fn(), byte_loop] {
        for (copies, zeroes) in [(1, 0), (0, 1)] {
            // SAFETY: nothing else uses the tables or the memory that they name.
            unsafe {
                __INIT_TABLE = [copies, ram, rom, rom + 4 * WORDS];
                __ZERO_TABLE = [zeroes, ram, ram + 4 * WORDS];
                core::hint::black_box(routine)();
            }
        }
    }
    counted::sleep()
}
