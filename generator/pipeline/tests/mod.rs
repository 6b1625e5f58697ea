//! Tests that cross stages.

mod flattening;
mod settling;

use crate::input::svd::testing::{Outcome, resolved};
use crate::passes::settle::settle;

/// The settled device, also where settling refuses it.
#[track_caller]
fn examined(svd: impl AsRef<[u8]>) -> Outcome {
    let mut outcome = resolved(svd);
    settle(&mut outcome.device, &mut outcome.findings).ok();
    outcome
}
