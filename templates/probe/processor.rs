//! Calls the functions of `nvic` and `scb`, and prints the accesses that they make.

use pac::{nvic, scb};

use crate::answers::{answer, unless_refused};
use crate::calls::{self, INTERRUPTS};
use crate::fields::{self, Coding};
use crate::{Seen, bus};

/// AIRCR as it reads after reset, and with every bit of PRIGROUP set.
const AIRCR_STATES: [u64; 2] = [0xFA05_0000, 0xFA05_0700];

/// One call. `number` is that of the interrupt, or a grouping's preemption bits.
#[derive(Clone, Copy, Default)]
struct Call<'a> {
    function: &'a str,
    argument: &'a str,
    number: u64,
    /// The priority that is set. All ones stands for the least urgent.
    level: u64,
}

impl Call<'_> {
    fn writes(self, loaded: u64, call: &dyn Fn()) {
        bus::take();
        bus::load_gives(loaded);
        call();
        self.print(loaded, None);
    }

    fn reads(self, coding: Coding, call: &dyn Fn() -> u64) {
        let get = |word| {
            bus::take();
            bus::load_gives(word);
            call()
        };
        self.print(0, Some(fields::getter(&get, 32, coding)));
    }

    fn print(self, loaded: u64, read: Option<Seen>) {
        let Self { function, argument, number, level } = self;
        let accesses =
            bus::take().into_iter().map(|bus::Access { is_store, address, bits, value }| {
                format!(
                    r#"{{"is_store":{is_store},"address":{address},"bits":{bits},"value":{value}}}"#
                )
            });
        let accesses = accesses.collect::<Vec<_>>().join(",");
        let read = read.map_or("null".to_owned(), |seen| seen.to_string());
        println!(
            r#"{{"call":{{"function":{function:?},"argument":{argument:?},"number":{number},"level":{level},"loaded":{loaded},"accesses":[{accesses}],"read":{read}}}}}"#
        );
    }
}

pub fn call_all() {
    for &(argument, it, number) in INTERRUPTS {
        let call = |function| Call { function, argument, number, level: 0 };
        // Loads give ones, so a function that wrote back what it read would show.
        // SAFETY: there is no hardware here.
        call("nvic::enable").writes(u64::MAX, &|| unsafe { nvic::enable(it) });
        call("nvic::disable").writes(u64::MAX, &|| nvic::disable(it));
        call("nvic::pend").writes(u64::MAX, &|| nvic::pend(it));
        call("nvic::unpend").writes(u64::MAX, &|| nvic::unpend(it));
        call("nvic::is_enabled").reads(Coding::Exact, &|| nvic::is_enabled(it).into());
        call("nvic::is_pending").reads(Coding::Exact, &|| nvic::is_pending(it).into());
        #[cfg(active_bits)]
        call("nvic::is_active").reads(Coding::Exact, &|| nvic::is_active(it).into());
        #[cfg(priorities)]
        {
            // SAFETY: there is no hardware here.
            set_priorities(call("nvic::set_priority"), &|to| unsafe { nvic::set_priority(it, to) });
            call("nvic::priority").reads(Coding::Exact, &|| nvic::priority(it).level().into());
        }
    }
    #[cfg(priorities)]
    for &(argument, it) in calls::EXCEPTIONS {
        let call = |function| Call { function, argument, ..Call::default() };
        // SAFETY: there is no hardware here.
        set_priorities(call("scb::set_priority"), &|to| unsafe { scb::set_priority(it, to) });
        call("scb::priority").reads(Coding::Exact, &|| scb::priority(it).level().into());
    }
    #[cfg(priorities)]
    levels();
    #[cfg(grouping)]
    groupings();
    for state in AIRCR_STATES {
        Call { function: "scb::system_reset", ..Call::default() }.writes(state, &|| {
            bus::UNWIND_AT_STORE.set(true);
            let _ = std::panic::catch_unwind(|| scb::system_reset());
        });
    }
}

#[cfg(priorities)]
fn set_priorities(call: Call, set: &dyn Fn(nvic::Priority)) {
    Call { level: u64::MAX, ..call }.writes(0, &|| set(nvic::Priority::LEAST_URGENT));
    Call { level: 1, ..call }.writes(u64::MAX, &|| set(nvic::Priority::new::<1>()));
    Call { level: 1, ..call }
        .writes(0, &|| nvic::Priority::from_level(1).into_iter().for_each(set));
}

#[cfg(priorities)]
fn byte(priority: Option<nvic::Priority>) -> String {
    priority.map_or("None".to_owned(), |it| it.bits().to_string())
}

#[cfg(priorities)]
fn levels() {
    use nvic::Priority;
    answer("nvic::Priority::MOST_URGENT", &Priority::MOST_URGENT.bits());
    for n in 0..=u8::MAX {
        answer(&format!("nvic::Priority::from_level({n})"), &byte(Priority::from_level(n)));
        if let Some(byte) = unless_refused(&|| Priority::from_bits(n).bits().into()) {
            answer(&format!("nvic::Priority::from_bits({n})"), &byte);
        }
    }
}

#[cfg(grouping)]
fn groupings() {
    for &(name, it, preempting) in calls::GROUPINGS {
        // Twice what the parts can hold, so that some are too large.
        let most = |bits: u64| ((2_u64 << bits) - 1).min(255) as u8;
        let seconds = 0..=most(u64::from(pac::NVIC_PRIO_BITS).saturating_sub(preempting));
        for first in 0..=most(preempting) {
            for second in seconds.clone() {
                let call = format!("nvic::Priority::from_parts({name}, {first}, {second})");
                answer(&call, &byte(nvic::Priority::from_parts(it, first, second)));
            }
        }
        for priority in (0..=u8::MAX).filter_map(nvic::Priority::from_level) {
            let call = format!("nvic::Priority({}).parts({name})", priority.bits());
            answer(&call, &format!("{:?}", priority.parts(it)));
        }
    }
    for &(argument, it, number) in calls::GROUPINGS {
        let call = Call { function: "scb::set_priority_grouping", argument, number, level: 0 };
        for state in AIRCR_STATES {
            // SAFETY: there is no hardware here.
            call.writes(state, &|| unsafe { scb::set_priority_grouping(it) });
        }
    }
    // The values of PRIGROUP that leave every implemented bit to preemption are one variant.
    let through = |prigroup: u64| prigroup.max(7u64.saturating_sub(pac::NVIC_PRIO_BITS.into()));
    Call { function: "scb::priority_grouping", ..Call::default() }
        .reads(Coding::Lossy { through, ignored: 0 }, &|| scb::priority_grouping().bits().into());
}
