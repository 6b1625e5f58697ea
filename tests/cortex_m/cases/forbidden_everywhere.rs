use pac::nvic::{self, Priority};
use pac::{Interrupt, scb};

pub fn everywhere() {
    let _ = Priority::new::<3>();
    let _ = Priority::new::<16>(); // error: this chip has no priority
    let _ = Priority(0x10); // error: private
    nvic::disable(48); // error: mismatched types
    let _ = scb::priority(Interrupt::DMA0); // error: mismatched types
    let _ = scb::Exception::HardFault; // error: HardFault
    let _ = scb::Exception::SecureFault; // error: SecureFault

    let aircr = pac::S32_SCB.aircr();
    let value = aircr.read();
    aircr.write_value(value); // error: read-only
    aircr.write_zeroed(|r| r); // error: read-only
    aircr.modify(|r| r); // error: cannot be modified
}

pub fn outside_unsafe() {
    nvic::enable(Interrupt::DMA0); // error: unsafe
    nvic::set_priority(Interrupt::DMA0, Priority::MOST_URGENT); // error: unsafe
    scb::set_priority(scb::Exception::PendSV, Priority::MOST_URGENT); // error: unsafe
}
