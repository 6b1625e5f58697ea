//! Start-up: the generated linker scripts, reset code and routines, linked and run.

mod blocks;
pub mod emulators;
mod examples;
mod flash_config;
mod image;
mod images;
mod linking;
mod memory_map;
mod programs;
mod renode;
mod reset;
mod routine;
mod s32k3;
mod stack;
mod statics;
mod watchdog;
mod with_c;
