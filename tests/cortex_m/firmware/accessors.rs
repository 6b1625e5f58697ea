//! Each NVIC accessor as a function of its own: ours, or with `peer` that of the cortex-m crate.
#![no_std]

use pac::Interrupt;
use pac::nvic::Priority;

macro_rules! accessors {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? { $ours:expr, $peers:expr })*) => {$(
        /// # Safety
        ///
        /// It is only compiled, and never called.
        #[unsafe(no_mangle)]
        pub unsafe fn $name($($argument: $ty),*) $(-> $result)? {
            #[cfg(feature = "peer")]
            use cortex_m::peripheral::NVIC;
            #[cfg(not(feature = "peer"))]
            use pac::nvic;
            #[cfg(feature = "peer")]
            return $peers;
            #[cfg(not(feature = "peer"))]
            return $ours;
        }
    )*};
}

accessors! {
    enable(i: Interrupt) { unsafe { nvic::enable(i) }, unsafe { NVIC::unmask(i) } }
    disable(i: Interrupt) { nvic::disable(i), NVIC::mask(i) }
    is_enabled(i: Interrupt) -> bool { nvic::is_enabled(i), NVIC::is_enabled(i) }
    pend(i: Interrupt) { nvic::pend(i), NVIC::pend(i) }
    unpend(i: Interrupt) { nvic::unpend(i), NVIC::unpend(i) }
    is_pending(i: Interrupt) -> bool { nvic::is_pending(i), NVIC::is_pending(i) }
    priority(i: Interrupt) -> u8 { nvic::priority(i).bits(), NVIC::get_priority(i) }
    set_priority(i: Interrupt, p: Priority) {
        unsafe { nvic::set_priority(i, p) },
        unsafe { core::mem::transmute::<(), NVIC>(()).set_priority(i, p.bits()) }
    }
}

#[cfg(feature = "mainline")]
accessors! {
    is_active(i: Interrupt) -> bool { nvic::is_active(i), NVIC::is_active(i) }
}
