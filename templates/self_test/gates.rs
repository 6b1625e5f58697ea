//! Whether each clock gate opens. None is ever closed.

use pac::clock_gate::ClockGate;

use crate::bus::attempt;
use crate::chip::GATES;
use crate::registers::Clock;
use crate::report::{self, require};

pub struct Gate {
    pub name: &'static str,
    /// Several peripherals can share a gate.
    pub handles: &'static [ClockGate],
    pub clock: Clock,
}

pub fn check() {
    // A wrong handle may open another's gate.
    let was_open = GATES.each_ref().map(|it| it.clock.runs() == Some(true));
    let mut passed = 0;
    for (it @ Gate { name, .. }, was_open) in GATES.iter().zip(was_open) {
        crate::chip::feed_watchdog();
        match it.open() {
            Err(fault) => report::failed(format_args!("the clock gate of {name}: {fault}")),
            Ok(()) if was_open => {
                report::not_checked(1, format_args!("the clock gate of {name}: it was open"));
            }
            Ok(()) => passed += 1,
        }
    }
    report::passed(passed, format_args!("{passed} clock gates open"));
}

impl Gate {
    fn open(&self) -> Result<(), &'static str> {
        const FAULT: &str = "bus fault";
        let agrees = |runs| {
            let agree = attempt(|| self.handles.iter().all(|it| it.is_enabled() == runs));
            require(agree.ok_or(FAULT)?, "`is_enabled` differs from the documented bit")
        };
        // A gate that looks elsewhere would also write elsewhere.
        agrees(self.clock.runs().ok_or(FAULT)?)?;
        let result = attempt(|| self.handles[0].enable()).ok_or(FAULT)?;
        require(result.is_ok() && self.clock.runs() == Some(true), "it stays shut")?;
        agrees(true)
    }
}
