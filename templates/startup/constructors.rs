/// Runs the constructors of the program's C and C++ code. Use it once, first in `main`: a program
/// that has constructors does not link without it.
///
/// # Safety
///
/// The constructors must be sound to run at that point, and must not run twice.
#[cfg(feature = "startup")]
#[macro_export]
macro_rules! run_c_constructors {
    () => {{
        ::core::arch::asm!(".weak __c_constructors_are_run", ".set __c_constructors_are_run, 1");
        $crate::startup::run_constructors()
    }};
}

#[cfg(feature = "startup")]
#[doc(hidden)]
pub unsafe fn run_constructors() {
    unsafe extern "C" {
        static __constructors_start: [unsafe extern "C" fn(); 0];
        static __constructors_end: [unsafe extern "C" fn(); 0];
    }
    let mut next = (&raw const __constructors_start).cast::<unsafe extern "C" fn()>();
    while next < (&raw const __constructors_end).cast() {
        // SAFETY: startup.x puts only constructors between the two, and the caller vouches for them.
        unsafe {
            next.read_volatile()();
            next = next.add(1);
        }
    }
}
