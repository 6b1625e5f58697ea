//! Not written yet.
use crate::diagnostic::{Finding, Result};
pub fn settle(_device: &mut crate::model::Device, _findings: &mut Vec<Finding>) -> Result<()> {
    Ok(())
}
