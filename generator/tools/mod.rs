//! What the commands find out. Each tool returns data, and prints nothing.

pub mod decode;
pub mod diff;
pub mod init;
pub mod inspect;
pub mod lint;
pub mod self_test;
pub mod verify;
