//! Not written yet.
use crate::diagnostic::{Finding, Result};
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct MemoryConfig {}
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct StartupConfig {}
pub fn configure(
    _device: &mut crate::model::Device,
    _config: &crate::config::Config,
    _findings: &mut Vec<Finding>,
) -> Result<()> {
    Ok(())
}
