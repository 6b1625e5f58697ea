//! Not written yet.
use crate::diagnostic::{Finding, Result};
pub fn apply(
    _device: &mut crate::model::Device,
    _use_profile: bool,
    _files: &[std::path::PathBuf],
    _findings: &mut Vec<Finding>,
) -> Result<()> {
    Ok(())
}
