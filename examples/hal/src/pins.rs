//! Pins as types, so that a pin which cannot carry a signal does not compile.

use pac::port::Mux;

use crate::Stuck;

/// `Pin::<2, 6>` is PTC6.
pub struct Pin<const PORT: u8, const NUMBER: u8>;

pub struct Rx;
pub struct Tx;

/// A pin that can carry this signal of this instance.
pub trait Carries<Instance, Signal> {
    fn connect(self) -> Result<(), Stuck>;
}

fn connect(port: usize, number: usize, mux: u8) -> Result<(), Stuck> {
    let port = [pac::PORTA, pac::PORTB, pac::PORTC, pac::PORTD, pac::PORTE][port];
    port.clock_gate().enable()?;
    port.pcr(number).modify(|r| r.with_mux(Mux::from_bits(mux)));
    Ok(())
}

macro_rules! carries {
    ($module:ident, $instance:ident, RX, $($rest:tt)*) => { carries!(@ $instance, Rx, $($rest)*); };
    ($module:ident, $instance:ident, TX, $($rest:tt)*) => { carries!(@ $instance, Tx, $($rest)*); };
    (@ $instance:ident, $signal:ident, $pin:ident, $port:literal, $number:literal, $mux:literal, $($rest:tt)*) => {
        impl Carries<pac::tokens::$instance, $signal> for Pin<$port, $number> {
            fn connect(self) -> Result<(), Stuck> {
                connect($port, $number, $mux)
            }
        }
    };
    ($($other:tt)*) => {};
}

macro_rules! each {
    ($($row:tt,)*) => { $(carries! $row;)* };
}

pac::with_pin_functions!(each);
