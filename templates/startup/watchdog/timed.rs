//! The sequences that have a deadline, as assembly that no build profile can stretch.

use core::arch::asm;

use super::{BASE, CNT, CS, CS_RCS, CS_ULK, Config, REFRESH_KEY, TOVAL, UNLOCK_KEY, WIN};

/// A read takes a bus clock or more, so this outlasts the unlock window and four periods of the
/// oscillator's 1 kHz output. It is bounded because the chosen clock may not be running.
const TAKEOVER_READS: u32 = 1 << 17;

/// Writes a key to CNT, whole or in halves, and then runs the instructions that follow. Each read
/// of CNT waits for the write before it to arrive.
macro_rules! send_key {
    ($key:expr, $halves:expr, [$($then:literal),*] $($operands:tt)*) => {
        asm!(
            "cmp {halves}, #0",
            "beq 2f",
            "strh {key}, [{base}, #{cnt}]",
            "ldr {halves}, [{base}, #{cnt}]",
            "lsrs {key}, {key}, #16",
            "strh {key}, [{base}, #{cnt}]",
            "b 3f",
            "2:",
            "str {key}, [{base}, #{cnt}]",
            "3:",
            $($then,)*
            base = in(reg) BASE,
            key = inout(reg) $key => _,
            halves = inout(reg) u32::from($halves) => _,
            cnt = const CNT,
            options(nostack)
            $($operands)*
        )
    };
}

pub(super) fn exclusively<T>(sequence: impl FnOnce() -> T) -> T {
    cortex_m::interrupt::free(|_| sequence())
}

pub(super) fn unlock_and_write(halves: bool, config: Config) {
    // SAFETY: this touches only the watchdog's registers, at widths that they accept.
    unsafe {
        send_key!(
            UNLOCK_KEY,
            halves,
            [
                "ldr {key}, [{base}, #{cnt}]",
                "str {control}, [{base}, #{cs}]",
                "str {timeout}, [{base}, #{toval}]",
                "str {window}, [{base}, #{win}]"
            ],
            control = in(reg) config.cs,
            timeout = in(reg) u32::from(config.timeout),
            window = in(reg) u32::from(config.window),
            cs = const CS,
            toval = const TOVAL,
            win = const WIN,
        );
    }
}

pub(super) fn refresh(halves: bool) {
    // SAFETY: this touches only the watchdog's CNT register, at widths that it accepts.
    unsafe { send_key!(REFRESH_KEY, halves, []) }
}

/// CS, once a configuration has taken over or the wait has ended.
pub(super) fn awaited_status() -> u32 {
    let status;
    // SAFETY: this only reads CS, which has no effect.
    unsafe {
        asm!(
            "2:",
            "ldr {status}, [{base}, #{cs}]",
            "movs {progress}, {status}",
            "ands {progress}, {mask}",
            "cmp {progress}, {done}",
            "beq 3f",
            "subs {reads}, #1",
            "bne 2b",
            "3:",
            base = in(reg) BASE,
            mask = in(reg) CS_RCS | CS_ULK,
            done = in(reg) CS_RCS,
            reads = inout(reg) TAKEOVER_READS => _,
            status = out(reg) status,
            progress = out(reg) _,
            cs = const CS,
            options(nostack),
        );
    }
    status
}
