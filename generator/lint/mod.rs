//! Not written yet.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct LintConfig {}
