//! Not written yet.
use crate::diagnostic::{Error, Result};
#[derive(clap::Args)]
pub struct Args {}
pub fn run(_args: Args) -> Result<crate::report::Outcome> {
    Err(Error::new("not written yet"))
}
