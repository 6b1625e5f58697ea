//! The least that a program must hold.

#![no_std]
#![no_main]

mod host;

use pac as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    host::pass()
}
