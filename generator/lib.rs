//! Turns a vendor's SVD file into a peripheral-access crate.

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
mod inspect;
mod lint;
mod load;
mod map;
mod model;
mod output;
mod plan;
mod read;
mod report;
mod resolve;
mod settle;
mod text;
mod timings;
mod verify;

pub use config::Descriptions;
pub use diagnostic::Error;
