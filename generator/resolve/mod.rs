//! Not written yet.
use crate::diagnostic::{Error, Finding, Result};
pub fn resolve(
    _document: crate::read::Document,
    _findings: &mut Vec<Finding>,
) -> Result<crate::model::Device> {
    Err(Error::new("no resolver"))
}
