//! The setters and getters that the hardware's side of a test needs and firmware must not have.

use super::fill;
use crate::plan::{FieldType, Method, Module, Plan, PlannedField, names};

/// `mock` turns every peripheral's feature on, so nothing here needs a gate.
pub fn file(plan: &Plan) -> String {
    let mut text = include_str!("../../../../templates/mock/fields.rs").to_owned() + "\n";
    for module in &plan.modules {
        for value in &module.values {
            let (mut setters, mut getters) = (Vec::new(), Vec::new());
            for field in &value.fields {
                match (&field.getter, &field.setter) {
                    (Some(other), None) => {
                        setters.push(row(&format!("with_{}", field.stem), field, other, module));
                    }
                    (None, Some(other)) => {
                        getters.push(row(&names::method(&field.stem), field, other, module));
                    }
                    _ => {}
                }
            }
            for (kind, rows) in [("setters", setters), ("getters", getters)] {
                let Some((last, others)) = rows.split_last() else { continue };
                let head = format!("{kind}!({}::{}:", module.name, value.ident.name);
                let others = others.iter().map(|row| format!("{row},"));
                let items = [head].into_iter().chain(others).chain([format!("{last});")]);
                text += fill(items).trim_start();
            }
        }
    }
    text.trim_end().to_owned() + "\n"
}

/// A method has the type of the one that the field already has.
fn row(name: &str, planned: &PlannedField, other: &Method, module: &Module) -> String {
    let ty = match other.ty {
        FieldType::Bool => "bool".to_owned(),
        FieldType::Integer(bits) => format!("u{bits}"),
        FieldType::Signed(bits) => format!("(i{bits})"),
        FieldType::Enum(at) => format!("[{}]", module.enums[at].ident.name),
    };
    format!("{name} {} {} {ty}", planned.field.offset, planned.field.width)
}
