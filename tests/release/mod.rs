//! The release guard: holds today's pacsmith to the two promises. docs/development/testing.md says how.

mod commands;
mod freeze;
mod library;
mod manual;
mod project;
mod stored;
