//! The action that gives a field's bits more accessors, and leaves its own as they are.

use std::sync::Arc;

use super::fault::{Fault, Outcome};
use super::parse::Fix;
use super::tree::{Kind, NodeMut};
use super::{set, syntax};
use crate::model::{Device, Field, Info};

const KEYS: [&str; 6] = ["description", "width", "values", "signed", "enum", "type-name"];

/// A `*` in `wanted` stands for the field's name.
pub fn add(device: &mut Device, fix: &Fix, path: &[usize], wanted: &str) -> Outcome {
    if let Some(other) = fix.set.iter().find(|setting| !KEYS.contains(&setting.key)) {
        return Err(Fault::new(other.at, format!("a view has its field's `{}`", other.key))
            .help(format!("it can set only {}", KEYS.join(", "))));
    }
    let Some((&index, parent)) = path.split_last() else { return Ok(()) };
    let NodeMut::Register(register) = NodeMut::root(device, Kind::Field).at(parent) else {
        return Ok(());
    };
    let field = &register.fields[index];
    let name = wanted.replace('*', &field.info.name);
    syntax::check_name(&name, fix.at)?;
    let has_name = |other: &Field| other.info.name.eq_ignore_ascii_case(&name);
    if register.fields.iter().any(|it| has_name(it) || it.views.iter().any(has_name)) {
        return Err(Fault::new(fix.at, format!("the name `{name}` is already taken")));
    }
    let info =
        Info { notes: vec![fix.reason.clone()], ..Info::new(&name, &field.info.description) };
    let view = set::field(field.view(info), register.size, &fix.set, false)?;
    if !register.allows_view(&view) {
        let message = "the view reaches bits that are in no field of the same access and effects";
        return Err(Fault::new(fix.at, message));
    }
    Arc::make_mut(&mut register.fields)[index].views.push(view);
    Ok(())
}
