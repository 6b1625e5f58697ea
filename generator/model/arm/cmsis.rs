//! The names that Arm's CMSIS headers give to the core's registers and handlers.

/// Each exception as cortex-m-rt and as CMSIS call its handler, and the default of the former.
pub const HANDLERS: [[&str; 3]; 9] = [
    ["NonMaskableInt", "NMI_Handler", "DefaultHandler"],
    ["HardFault", "HardFault_Handler", "HardFault_"],
    ["MemoryManagement", "MemManage_Handler", "DefaultHandler"],
    ["BusFault", "BusFault_Handler", "DefaultHandler"],
    ["UsageFault", "UsageFault_Handler", "DefaultHandler"],
    ["SVCall", "SVC_Handler", "DefaultHandler"],
    ["DebugMonitor", "DebugMon_Handler", "DefaultHandler"],
    ["PendSV", "PendSV_Handler", "DefaultHandler"],
    ["SysTick", "SysTick_Handler", "DefaultHandler"],
];

/// Runs of words: the struct, the first address, and the members. `-` is one with no plain name.
const WORDS: [(&str, u64, &str); 5] = [
    ("SCNSCB", 0xE000_E004, "ICTR ACTLR"),
    ("SYSTICK", 0xE000_E010, "CTRL LOAD VAL CALIB"),
    (
        "SCB",
        0xE000_ED00,
        "CPUID ICSR VTOR AIRCR SCR CCR - - - SHCSR CFSR HFSR DFSR MMFAR BFAR AFSR",
    ),
    ("SCB", 0xE000_ED88, "CPACR"),
    ("FPU", 0xE000_EF34, "FPCCR FPCAR FPDSCR"),
];
const NVIC_ARRAYS: [&str; 5] = ["ISER", "ICER", "ISPR", "ICPR", "IABR"];

/// The address of `SCB->AIRCR` or `NVIC->ISER[1]`. Priorities are bytes on a mainline core.
pub fn address(name: &str, is_mainline: bool) -> Option<u64> {
    let name = name.to_ascii_uppercase().replace(' ', "");
    let (block, member) = name.split_once("->").or(name.split_once('.'))?;
    let Some((array, index)) = member.strip_suffix(']').and_then(|it| it.split_once('[')) else {
        return WORDS.iter().filter(|run| run.0 == block).find_map(|&(_, start, members)| {
            Some(start + 4 * members.split(' ').position(|it| it == member && it != "-")? as u64)
        });
    };
    let index = u64::from(index.parse::<u8>().ok()?);
    match (block, array) {
        ("NVIC", "IP" | "IPR") => Some(0xE000_E400 + index * if is_mainline { 1 } else { 4 }),
        ("NVIC", _) if index < 16 => Some(
            0xE000_E100 + 0x80 * NVIC_ARRAYS.iter().position(|it| *it == array)? as u64 + 4 * index,
        ),
        _ => None,
    }
}
