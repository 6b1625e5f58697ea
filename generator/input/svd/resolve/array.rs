//! Spells an item out: once, or once for each element of its array.

use super::tree::{Id, Tree, plain};
use crate::base::diagnostic::Result;
use crate::input::svd::read::Kind;
use crate::model::Info;

/// The name and the offset of each element, of which there is at least one.
pub fn elements(tree: &Tree, id: Id) -> Result<Vec<(Info, u64)>> {
    let (definition, settings) = (tree[id].definition, tree[id].settings());
    let offset = settings.offset.ok_or_else(|| {
        let missing = match definition.kind {
            Kind::Peripheral => "<baseAddress>",
            Kind::Field => "<bitOffset>, <lsb> or <bitRange>",
            _ => "<addressOffset>",
        };
        tree.error(id, format!("the {} has no {missing}", definition.kind))
    })?;
    let info = Info {
        name: definition.name.clone(),
        description: settings.description.clone().unwrap_or_default(),
        origin: definition.origin.clone(),
        ..Info::default()
    };

    let fault = |message: &str, help: &str| Err(tree.error(id, message).help(help));
    let placeholders = definition.name.matches("%s").count();
    let (dim, increment) = match (settings.dim, settings.increment, placeholders) {
        (None, _, 0) => return Ok(vec![(info, offset)]),
        (Some(dim), Some(increment), 1) => (dim, increment),
        (None, ..) => {
            return fault(
                "the name has `%s`, but there is no <dim>",
                "add <dim> and <dimIncrement>",
            );
        }
        (_, None, _) => {
            return fault(
                "there is a <dim> but no <dimIncrement>",
                "add <dimIncrement>, the distance from one element to the next",
            );
        }
        (_, _, 0) => {
            return fault(
                "there is a <dim>, but the name has no `%s` to tell the elements apart",
                &format!("name it {}[%s]", definition.name),
            );
        }
        _ => return fault("the name has more than one `%s`", "nest a cluster for each index"),
    };
    if let Some(labels) = settings.labels.as_ref().filter(|labels| labels.count() != u64::from(dim))
    {
        let message = format!("<dim> is {dim}, but <dimIndex> has {} entries", labels.count());
        return fault(&message, "give one entry for each element");
    }
    if increment.checked_mul(u64::from(dim - 1)).and_then(|span| span.checked_add(offset)).is_none()
    {
        return fault("the last element's offset overflows 64 bits", "check <dimIncrement>");
    }

    let array = Info { name: plain(&definition.name).into(), ..info };
    let elements = (0..dim).map(|position| {
        let label = match &settings.labels {
            Some(labels) => labels.at(position),
            None => position.to_string().into(),
        };
        (array.for_element(label, position), offset + increment * u64::from(position))
    });
    Ok(elements.collect())
}
