//! Not written yet.
use crate::diagnostic::{Error, Finding, Result};
pub struct Document;
pub fn read(
    _path: &std::path::Path,
    _device: Option<&str>,
    _findings: &mut Vec<Finding>,
) -> Result<(std::sync::Arc<str>, Document)> {
    Err(Error::new("no reader"))
}
