//! What an index reaches: the field of that number, or a panic where there is no element.
//!
//! The address of each element that exists is a route's, and is judged with the others.

use foldhash::HashMap;

use super::{Aspect, Basis, Check, Handle, PANIC, Probed, Question, field_of, hex, shown};
use crate::base::sorting::distinct;
use crate::plan::{Accessor, HelperKind, names};

/// `addresses` has the address of every register and cluster that the module has, by its expression.
pub(super) fn of_handle(
    Handle { expression, block, place }: &Handle,
    addresses: &HashMap<&str, u64>,
    questions: &mut Vec<Question>,
) {
    let mut ask = |call, expected| {
        let (subject, basis) = (place.path.to_string(), Basis::OwnReading);
        questions.push(Question { aspect: Aspect::Index, subject, call, expected, basis });
    };
    let call = |name: &str, index: Option<u64>| {
        format!("{expression}.{name}({})", index.map(|it| it.to_string()).unwrap_or_default())
    };
    let address = |accessor: &Accessor, index: u64| {
        addresses.get(&*call(&accessor.name, accessor.indexed.then_some(index))).copied()
    };
    for accessor in &block.accessors {
        let own = accessor.slots.iter().map(|slot| slot.index);
        let tried = match accessor.indexed {
            true => distinct(own.flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)])),
            false => own.collect(),
        };
        for index in tried.into_iter().filter(|&it| address(accessor, it).is_none()) {
            ask(call(&accessor.name, accessor.indexed.then_some(index)), PANIC.to_owned());
        }
    }
    for helper in &block.helpers {
        match helper.kind {
            HelperKind::Length(of) => {
                let of = &block.accessors[of];
                let count = of.slots.iter().filter_map(|slot| address(of, slot.index)).count();
                ask(call(&helper.name, None), count.to_string());
            }
            HelperKind::Alias(of, element) => {
                let of = &block.accessors[of];
                let own = of.slots.iter().filter(|it| element.is_none_or(|at| at == it.index));
                for index in own.map(|slot| slot.index) {
                    let given = (of.indexed && element.is_none()).then_some(index);
                    ask(call(&helper.name, given), address(of, index).map_or(PANIC.into(), hex));
                }
            }
            _ => {}
        }
    }
}

/// The methods that take a field's number.
pub fn of_fields(Probed { plan, observed, .. }: &Probed) -> Vec<Check> {
    let (mut checks, types) = (Vec::new(), super::types(observed));
    let values = plan.modules.iter().flat_map(|it| it.values.iter().map(move |value| (it, value)));
    for (module, value) in values {
        let path = format!("{}::{}", module.name, value.ident.name);
        let Some(seen) = types.get(&*path) else { continue };
        for array in &value.field_arrays {
            let (first, stem) = (&value.fields[array.first], &array.stem);
            // A getter that shows no mask was not called.
            let getter = first.getter.as_ref().filter(|it| seen.members.contains_key(&it.name));
            let methods = [
                getter.map(|_| names::method(stem)),
                first.setter.as_ref().map(|_| format!("with_{stem}")),
                first.flag.as_ref().map(|_| names::method(&format!("{stem}_flag"))),
            ];
            let ends = [
                array.slots[0].index.saturating_sub(1),
                array.slots[array.slots.len() - 1].index + 1,
            ];
            for index in ends[0]..=ends[1] {
                let slot = array.slots.iter().find(|it| it.index == index);
                let field = slot.and_then(|slot| field_of(slot, value)).map(|it| it.field);
                let subject = value.sites[0].place.path.to_string();
                let subject =
                    field.map_or(subject.clone(), |it| format!("{subject}.{}", it.info.name));
                checks.extend(methods.iter().flatten().map(|method| {
                    let member = format!("{method}({index})");
                    Check {
                        aspect: Aspect::Index,
                        subject: subject.clone(),
                        source: format!("{path}::{member}"),
                        expected: field.map_or(PANIC.into(), |it| hex(it.mask())),
                        found: shown(seen.members.get(&member)),
                        basis: Basis::OwnReading,
                    }
                }));
            }
        }
    }
    checks
}
