//! Not written yet.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct VerifyConfig {}
impl VerifyConfig {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut std::path::PathBuf> {
        std::iter::empty()
    }
}
