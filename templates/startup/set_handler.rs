/// Replaces an interrupt's handler in the vector table in RAM.
///
/// # Safety
///
/// `handler` must be sound to run whenever the interrupt is taken, and no other code may rely on
/// the old handler being called.
#[cfg(all(feature = "vector-table-in-ram", target_arch = "arm", target_os = "none"))]
pub unsafe fn set_handler(interrupt: crate::Interrupt, handler: unsafe extern "C" fn()) {
    unsafe extern "C" {
        static mut __ram_vector_table: [unsafe extern "C" fn(); 0];
    }
    let table = (&raw mut __ram_vector_table).cast::<unsafe extern "C" fn()>();
    // SAFETY: the table has the core's 16 slots, and then one for every `Interrupt`.
    unsafe { table.add(16 + usize::from(interrupt.number())).write_volatile(handler) };
    cortex_m::asm::dsb();
}
