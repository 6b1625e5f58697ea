//! From the plan to the crate's files, in memory.

mod boot;
mod cortex_m;
mod debug;
mod mock;
mod part;
