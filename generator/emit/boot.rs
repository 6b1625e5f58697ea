//! Not written yet.
pub fn part(_plan: &crate::plan::Plan) -> super::part::Part {
    super::part::Part::default()
}
