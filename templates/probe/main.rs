//! Runs a generated crate's code on the host, and prints what it does as lines of JSON.
//!
//! `calls` is written for each crate. It holds names, and no address, width or mask.
#![recursion_limit = "2048"]

mod answers;
mod bus;
mod calls;
mod enums;
mod fields;
mod interrupts;
#[cfg(cortex_m)]
mod processor;
mod registers;
mod routes;
#[cfg(cortex_m)]
mod vector_table;
mod wiring;

use std::time::Duration;

/// Ends the run if edited code never returns.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A number that the crate gave, and anything that makes it less than the whole truth.
pub struct Seen {
    pub value: u64,
    pub fault: Option<String>,
}

impl Seen {
    pub fn plain(value: u64) -> Self {
        Self { value, fault: None }
    }
}

impl std::fmt::Display for Seen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, r#"{{"value":{},"fault":{}}}"#, self.value, json(&self.fault))
    }
}

/// A number or a string of plain ASCII, or `null`.
pub fn json(value: &Option<impl std::fmt::Debug>) -> String {
    value.as_ref().map_or("null".to_owned(), |value| format!("{value:?}"))
}

fn main() {
    std::thread::spawn(|| {
        std::thread::sleep(TIME_LIMIT);
        eprintln!("one of the crate's functions does not return");
        std::process::exit(1);
    });
    answers::silence_attempts();
    calls::types();
    calls::bases();
    routes::visit(include_str!("routes.txt"));
    calls::inputs();
    #[cfg(pins)]
    wiring::pins();
    interrupts::numbers();
    #[cfg(cortex_m)]
    processor::call_all();
    println!(r#""end""#);
}
