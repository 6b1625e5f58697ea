//! The text that goes to the UART. A frame's line has the format of `candump -L`.

use core::fmt::{self, Display, Formatter, Write};

use embassy_time_driver::TICK_HZ;
use pac::can::Fltconf;

use crate::can::{Frame, Id};

/// Room for the longest line, which is a status with the greatest counts.
pub type Line = heapless::String<128>;

/// The counts are since reset, and wrap.
pub struct Status {
    pub forwarded: u32,
    pub dropped: u32,
    pub overflows: u32,
    pub unsent: u32,
    pub bus: Fltconf,
}

/// A text that does not fit is cut short, and still ends its line.
pub fn line(text: impl Display) -> Line {
    let mut line = Line::new();
    let _ = write!(line, "{text}");
    while line.push('\n').is_err() {
        line.pop();
    }
    line
}

impl Display for Frame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let microseconds = self.ticks % TICK_HZ * 1_000_000 / TICK_HZ;
        write!(f, "({}.{microseconds:06}) can0 ", self.ticks / TICK_HZ)?;
        match self.id {
            Id::Standard(id) => write!(f, "{id:03X}#")?,
            Id::Extended(id) => write!(f, "{id:08X}#")?,
        }
        if self.is_remote {
            return write!(f, "R{}", self.length);
        }
        self.data.iter().take(self.length).try_for_each(|byte| write!(f, "{byte:02X}"))
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { forwarded, dropped, overflows, unsent, bus } = self;
        let bus = match bus {
            Fltconf::ErrorActive => "active",
            Fltconf::ErrorPassive => "passive",
            Fltconf::BusOff => "off",
        };
        write!(f, "# forwarded={forwarded} dropped={dropped} overflows={overflows} ")?;
        write!(f, "unsent={unsent} bus={bus}")
    }
}
