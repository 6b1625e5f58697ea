//! The enums of one module: identical ones are one type, under every name that it should have.

use std::collections::HashMap;
use std::sync::Arc;

use super::layout::{EnumLayout, Layout};
use super::names::{self, Namespace};
use super::shape::{EnumType, FieldType, TypeName, ValueType};

/// Gives the fields their enums. `register_stems` has the names of each value type's registers.
///
/// `RccrScs`, from register and field, always exists. The short `Scs` goes to the field of that
/// name at the lowest offset, unless a fix has given the name away or a register has it.
pub fn assign<'a>(
    values: &mut [(ValueType<'a>, Arc<Layout>)],
    register_stems: &[Vec<String>],
    namespace: &mut Namespace,
) -> Vec<EnumType<'a>> {
    let mut enums: Vec<EnumType> = Vec::new();
    let mut known: HashMap<Arc<EnumLayout>, usize> = HashMap::new();
    let (mut chosen, mut short, mut qualified) = (Vec::new(), Vec::new(), Vec::new());
    for ((value, layout), registers) in values.iter_mut().zip(register_stems) {
        for (planned, layout) in value.fields.iter_mut().zip(&layout.fields) {
            let field = planned.field;
            // A getter on a write-only register gives back what the setter was given.
            let read = if field.access.readable() {
                layout.read.as_ref().zip(field.read_enum())
            } else {
                layout.write.as_ref().zip(field.write_enum())
            };
            let write = layout.write.as_ref().zip(field.write_enum());
            let mut first = None;
            for (method, set) in [(&mut planned.getter, read), (&mut planned.setter, write)] {
                let (Some(method), Some((layout, values))) = (method, set) else { continue };
                let at = *known.entry(layout.clone()).or_insert_with(|| {
                    let (ident, layout) = (TypeName::default(), layout.clone());
                    enums.push(EnumType { ident, layout, field, values });
                    enums.len() - 1
                });
                method.ty = FieldType::Enum(at);
                let stem = match first.replace(at) {
                    None => planned.stem.clone(),
                    Some(read) if read == at => continue,
                    Some(_) => format!("{}_write", planned.stem),
                };
                chosen.extend(layout.chosen_name.iter().map(|n| (at, names::chosen_type_name(n))));
                short.push((at, names::type_name(&stem)));
                qualified
                    .extend(registers.iter().map(|register| (at, format!("{register}_{stem}"))));
            }
        }
    }
    let long_names = namespace.assign(
        qualified
            .iter()
            .map(|(_, stem)| (names::type_name(stem), names::type_name(&format!("{stem}_enum")))),
    );
    for (at, name) in chosen.into_iter().chain(short) {
        if namespace.claim(&name) {
            enums[at].ident.add(name);
        }
    }
    for ((at, _), name) in qualified.into_iter().zip(long_names) {
        enums[at].ident.add(name);
    }
    enums
}
