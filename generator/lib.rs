//! Turns a vendor's SVD file into a peripheral-access crate.
//!
//! This is the library behind the `pacsmith` command, for build scripts and other tools. A
//! [`Generator`] takes the settings, and gives the [`Generated`] crate in memory:
//!
//! ```no_run
//! let generated = pacsmith::Generator::new("S32K144.svd").fix("board.toml").generate()?;
//! generated.write_crate("s32k144-pac")?;
//! # Ok::<(), pacsmith::Error>(())
//! ```
//!
//! To generate a crate's code while it is built, see [`Generated::write_for_build_script`].
#![warn(missing_docs)]

mod api;
mod architecture;
mod boot;
#[doc(hidden)]
pub mod cli;
mod config;
mod decode;
mod diagnostic;
mod diff;
mod emit;
mod fix;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod generate;
mod inspect;
mod lint;
mod load;
mod map;
mod model;
mod output;
mod plan;
mod project;
mod read;
mod report;
mod resolve;
mod settle;
mod text;
mod timings;
mod verify;

pub use api::{Generated, Generator};
pub use config::Descriptions;
pub use diagnostic::Error;
