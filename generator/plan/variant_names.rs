//! Not written yet.
use crate::model::{Enumeration, Field};
/// A distinct UpperCamelCase identifier for each of `set.values`, in their order, and the name of
/// the variant for every other pattern (`Reserved`, or what `isDefault` calls it).
pub fn variant_names(_field: &Field, set: &Enumeration) -> (Vec<String>, String) {
    (set.values.iter().map(|v| format!("Value{}", v.value)).collect(), "Reserved".to_owned())
}
