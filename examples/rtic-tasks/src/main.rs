//! An RTIC 2 application: a timer task and two software tasks each blink one of the board's LEDs.
//!
//! It stays on the 48 MHz clock of reset and waits for no peripheral, so it also runs on QEMU.

#![no_std]
#![no_main]

use panic_halt as _;

// Software tasks run in the handlers of interrupts that the application does not otherwise use.
#[rtic::app(device = s32k144_pac, dispatchers = [DMA0, DMA1])]
mod app {
    use s32k144_pac::{gpio::Gpio, port};

    const BLUE: usize = 0;
    const RED: usize = 15;
    const GREEN: usize = 16;
    const CORE_HZ: u32 = 48_000_000;

    #[shared]
    struct Shared {
        leds: s32k144_pac::tokens::PTD,
    }

    #[local]
    struct Local {}

    #[init]
    fn init(cx: init::Context) -> (Shared, Local) {
        let chip = cx.device;
        chip.PCC.portd().modify(|r| r.with_cgc(true));
        for pin in [BLUE, RED, GREEN] {
            chip.PORTD.pcr(pin).modify(|r| r.with_mux(port::Mux::Gpio));
            chip.PTD.pddr().modify(|r| r.with_pdd(r.pdd() | (1 << pin)));
        }

        let systick = chip.S32_SYSTICK;
        systick.rvr().write(|r| r.with_reload(CORE_HZ / 4 - 1));
        systick.cvr().write(|r| r.with_current(0));
        systick.csr().write(|r| r.with_clksource(true).with_tickint(true).with_enable(true));
        (Shared { leds: chip.PTD }, Local {})
    }

    #[idle]
    fn idle(_: idle::Context) -> ! {
        loop {
            cortex_m::asm::wfi();
        }
    }

    /// The LEDs change in the order red, green, blue: by priority, not by the order of these lines.
    #[task(binds = SysTick, priority = 2, shared = [leds])]
    fn tick(mut cx: tick::Context) {
        // A task that is still running from the last tick is not started again.
        background::spawn().ok();
        urgent::spawn().ok();
        cx.shared.leds.lock(|leds| toggle(**leds, GREEN));
    }

    #[task(priority = 3, shared = [leds])]
    async fn urgent(mut cx: urgent::Context) {
        cx.shared.leds.lock(|leds| toggle(**leds, RED));
    }

    #[task(priority = 1, shared = [leds])]
    async fn background(mut cx: background::Context) {
        cx.shared.leds.lock(|leds| toggle(**leds, BLUE));
    }

    fn toggle(gpio: Gpio, pin: usize) {
        gpio.ptor().write(|r| r.with_ptto(1 << pin));
    }
}
