//! The integration tests, as one program: each more would be linked with all the libraries again.
//! docs/development/testing.md says how to run one area, and how to add a test.

mod awkward_names;
mod catalogue;
mod command_line;
mod committed_crate;
mod cortex_m;
mod diff;
mod docs;
mod ecosystem;
mod faults;
mod fixes;
mod generate;
mod generated_api;
mod hal;
mod input;
mod install;
mod layers;
mod mock;
mod properties;
mod release;
mod reports;
mod s32k3;
mod self_test;
mod startup;
mod verify;
