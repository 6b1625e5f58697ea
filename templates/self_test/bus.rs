//! Accesses that do not go through the crate, and the way back from one that faults.

use core::arch::{asm, global_asm};
use core::sync::atomic::AtomicU32;

use crate::report;

/// One load of this many bytes. It is assembly since RAM may begin at address 0.
pub fn load(address: u32, bytes: u8) -> u32 {
    let value;
    // SAFETY: a load changes no memory, and the fault handler deals with one that nothing answers.
    unsafe {
        match bytes {
            1 => asm!("ldrb {}, [{}]", lateout(reg) value, in(reg) address, options(nostack)),
            2 => asm!("ldrh {}, [{}]", lateout(reg) value, in(reg) address, options(nostack)),
            _ => asm!("ldr {}, [{}]", lateout(reg) value, in(reg) address, options(nostack)),
        }
    }
    value
}

pub fn word(address: u32) -> u32 {
    load(address, 4)
}

/// Stores to one of the core's registers, and waits until that has taken effect.
pub fn set_core_word(address: u32, value: u32) {
    assert!(matches!(address, 0xE000_E000..0xE000_F000));
    // SAFETY: the register is the core's, and this program relies on no mask or priority.
    unsafe { (address as *mut u32).write_volatile(value) };
    settle();
}

/// Lets earlier stores take effect, and an interrupt that they raise be taken.
pub fn settle() {
    // SAFETY: barriers change no state.
    unsafe { asm!("dsb", "isb", options(nostack)) };
}

/// What `work` gives, or `None` if it faults. It must own nothing that needs dropping, and must
/// not call this function.
pub fn attempt<T>(mut work: impl FnMut() -> T) -> Option<T> {
    type Work<'a> = &'a mut dyn FnMut();
    extern "C" fn run(work: &mut Work) {
        work();
    }
    unsafe extern "C" {
        #[allow(improper_ctypes, reason = "the assembly only hands the pointer on")]
        fn __attempt(work: &mut Work, run: extern "C" fn(&mut Work)) -> bool;
    }
    let mut result = None;
    let mut keep = || result = Some(work());
    // SAFETY: after a fault the assembly restores the stack and the registers that a call keeps.
    let has_ended = unsafe { __attempt(&mut (&mut keep as Work), run) };
    result.filter(|_| has_ended)
}

/// The stack pointer of the attempt that is under way, or 0.
static ATTEMPT: AtomicU32 = AtomicU32::new(0);

extern "C" fn unexpected_fault(address: u32) -> ! {
    report::failed(format_args!("the run ends early: a fault in the code at {address:#010X}"));
    report::finish()
}

// This is Armv6-M code. Such a core has only HardFault, and on the others a bus fault becomes one
// unless a bootloader has enabled its own handler.
global_asm!(
    ".pushsection .text.__attempt, \"ax\", %progbits",
    ".balign 4",
    ".global __attempt, HardFault, BusFault",
    ".thumb_func",
    "__attempt:",
    "push {{r4-r7, lr}}",
    "mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11",
    "mrs r2, PRIMASK",
    "push {{r2, r4-r7}}",
    "ldr r2, ={attempt}; mov r3, sp; str r3, [r2]",
    "blx r1",
    // The fault of a store can come late.
    "dsb; isb",
    "movs r0, #1",
    "b 3f",
    "2:",
    "ldr r2, ={attempt}; ldr r3, [r2]; mov sp, r3",
    "movs r0, #0",
    "3:",
    "ldr r2, ={attempt}; movs r3, #0; str r3, [r2]",
    "pop {{r2, r4-r7}}",
    "msr PRIMASK, r2",
    "mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7",
    "pop {{r4-r7, pc}}",
    //
    ".thumb_func",
    "HardFault:",
    ".thumb_func",
    "BusFault:",
    "ldr r0, ={attempt}; ldr r0, [r0]; cmp r0, #0; beq 4f",
    // The stacked xPSR has the number of the handler that faulted, if one did.
    "ldr r0, [sp, #28]; lsls r0, r0, #23; bne 4f",
    // Return to label 2, in Thumb state and outside any IT block.
    "ldr r0, =0x01000000; str r0, [sp, #28]",
    "ldr r0, =2b; str r0, [sp, #24]",
    "bx lr",
    "4:",
    "ldr r0, [sp, #24]; ldr r1, ={unexpected}; bx r1",
    ".ltorg",
    ".popsection",
    attempt = sym ATTEMPT,
    unexpected = sym unexpected_fault,
);
