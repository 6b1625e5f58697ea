//! The crate on disk: how a folder differs from the generated files, and making it match.

mod create;
mod record;
mod survey;
mod write;

pub use create::create;
pub use record::{RECORD_FILE, Record};
pub use survey::{Change, Difference, Survey};
pub use write::{Written, write};
