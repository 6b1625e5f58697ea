//! Tests that cross stages.

mod flattening;
mod rules;
mod settling;

use crate::input::svd::testing::{Outcome, field, register, resolved, tag, with_register};
use crate::passes::settle::settle;

/// The settled device, also where settling refuses it.
#[track_caller]
fn examined(svd: impl AsRef<[u8]>) -> Outcome {
    let mut outcome = resolved(svd);
    settle(&mut outcome.device, &mut outcome.findings).ok();
    outcome
}

fn sized(size: u32, offset: u64) -> String {
    register(&format!("R{offset}"), offset, &tag("size", size), "")
}

fn with_field(bits: &str, more: &str) -> String {
    with_register("", &field("F", bits, more))
}
