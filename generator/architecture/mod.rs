//! Not written yet.
use crate::diagnostic::{Finding, Result};
pub fn configure(_cpu: &mut crate::model::Cpu, _config: &crate::config::Config) -> Result<()> {
    Ok(())
}
pub fn enforce(_device: &mut crate::model::Device, _findings: &mut Vec<Finding>) -> Result<()> {
    Ok(())
}
