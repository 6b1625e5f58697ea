//! Pins by name. Their multiplexers' values come from the crate's table, at compile time.

use pac::pins::{FUNCTIONS, Function};
use pac::{SIUL2, VIRT_WRAPPER};

use crate::error::Error;

const PADS_PER_PORT: usize = 32;

/// A pin with one of its functions. It copies the numbers, so that the table stays out of flash.
#[derive(Clone, Copy)]
pub struct Pin {
    pad: usize,
    mux: u8,
    input: Option<(u16, u8)>,
}

impl Pin {
    /// In a `const`, a pin that cannot carry the signal does not compile.
    pub const fn find(pin: &str, instance: &str, signal: &str) -> Self {
        let mut rest = FUNCTIONS;
        while let [function, others @ ..] = rest {
            if function.pin.eq_ignore_ascii_case(pin)
                && function.instance.eq_ignore_ascii_case(instance)
                && function.signal.eq_ignore_ascii_case(signal)
            {
                let &Function { port, number, mux, input, .. } = function;
                return Self { pad: port as usize * PADS_PER_PORT + number as usize, mux, input };
            }
            rest = others;
        }
        panic!("this pin cannot carry this signal")
    }

    /// An output is chosen at its pad, and an input at its peripheral.
    pub fn connect(self) -> Result<(), Error> {
        // NXP's drivers for the S32K3 call this gate SIUL2's clock.
        VIRT_WRAPPER.clock_gate().enable()?;
        let pad = SIUL2.mscr(self.pad);
        match self.input {
            Some((imcr, source)) => {
                pad.write_zeroed(|r| r.with_ibe(true));
                SIUL2.imcr(imcr.into()).write_zeroed(|r| r.with_sss(source));
            }
            None => pad.write_zeroed(|r| r.with_sss(self.mux).with_obe(true)),
        }
        Ok(())
    }
}
