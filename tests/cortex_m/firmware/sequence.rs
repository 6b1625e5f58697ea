//! One sequence of NVIC and AIRCR operations, for the emulator and for the mock alike.

use pac::nvic::{self, Priority};
use pac::{Interrupt, scb};

const ISER: usize = 0xE000_E100;
const ICER: usize = 0xE000_E180;
const ISPR: usize = 0xE000_E200;
const ICPR: usize = 0xE000_E280;
const IPR: usize = 0xE000_E400;
const AIRCR: usize = 0xE000_ED0C;
const SHPR2: usize = 0xE000_ED1C;
const SHPR3: usize = 0xE000_ED20;

const WATCHED: &[usize] = &[
    ISER,
    ICER,
    ISPR,
    ICPR,
    IPR,
    AIRCR,
    SHPR2,
    SHPR3,
    #[cfg(feature = "mainline")]
    (ISER + 4),
    #[cfg(feature = "mainline")]
    (ICPR + 4),
    #[cfg(feature = "mainline")]
    (IPR + 48),
];

/// Shows every watched register after each step.
///
/// # Safety
///
/// Interrupts must be masked, and nothing may rely on their settings.
pub unsafe fn run(
    read: impl Fn(usize) -> u32,
    write: impl Fn(usize, u32),
    print: impl Fn(core::fmt::Arguments),
) {
    macro_rules! steps {
        ($($(#[$only:meta])? $name:literal => $step:expr,)*) => {$(
            $(#[$only])?
            {
                $step;
                print(format_args!("{}:", $name));
                WATCHED.iter().for_each(|&address| print(format_args!(" {:08X}", read(address))));
                print(format_args!("\n"));
            }
        )*};
    }
    // SAFETY: the caller vouches that no critical section is at stake.
    unsafe {
        steps! {
            "reset" => {},
            "enable" => nvic::enable(Interrupt::DMA1),
            "enable more" => write(ISER, 0b1100),
            "zero to ISER" => write(ISER, 0),
            "disable" => nvic::disable(Interrupt::DMA2),
            "zero to ICER" => write(ICER, 0),
            "pend" => nvic::pend(Interrupt::DMA0),
            "pend more" => write(ISPR, 0b1010),
            "unpend" => nvic::unpend(Interrupt::DMA3),
            "priority" => nvic::set_priority(Interrupt::DMA1, Priority::new::<3>()),
            "neighbour" => nvic::set_priority(Interrupt::DMA2, Priority::new::<1>()),
            "lower" => nvic::set_priority(Interrupt::DMA1, Priority::new::<2>()),
            "SysTick" => scb::set_priority(scb::Exception::SysTick, Priority::LEAST_URGENT),
            "PendSV" => scb::set_priority(scb::Exception::PendSV, Priority::new::<2>()),
            "SVCall" => scb::set_priority(scb::Exception::SVCall, Priority::new::<1>()),
            "no key" => write(AIRCR, 0x0000_0504),
            "the key as read" => write(AIRCR, 0xFA05_0504),
            "key" => write(AIRCR, 0x05FA_0600),
            // Only the emulated Cortex-M0 has as few priority bits as the chip.
            #[cfg(not(feature = "mainline"))]
            "all ones" => write(IPR, u32::MAX),
            #[cfg(feature = "mainline")]
            "grouping" => scb::set_priority_grouping(scb::PriorityGrouping::Preempt2Sub2),
            #[cfg(feature = "mainline")]
            "enable 48" => nvic::enable(Interrupt::LPIT0_Ch0),
            #[cfg(feature = "mainline")]
            "STIR" => write(0xE000_EF00, 49),
            #[cfg(feature = "mainline")]
            "priority of 48" => nvic::set_priority(Interrupt::LPIT0_Ch0, Priority::new::<10>()),
            "write ICER back" => write(ICER, read(ICER)),
            "write ICPR back" => write(ICPR, read(ICPR)),
        }
    }
}
