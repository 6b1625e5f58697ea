//! The crate on disk: how a folder differs from the generated files, and making it match.

mod record;
mod survey;
mod write;

pub use record::{RECORD_FILE, Record};
pub use survey::{Change, Difference, Survey};
pub use write::{Written, write};
