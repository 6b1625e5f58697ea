//! Not written yet.
pub fn run(_arguments: &[String]) -> crate::shell::Result {
    Err("not written yet".into())
}
