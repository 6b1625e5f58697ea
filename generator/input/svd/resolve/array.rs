//! Spells an item out: once, or once for each element of its array.

use super::tree::{Id, Tree, plain};
use crate::input::svd::read::Kind;
use crate::model::{Aspect, Info};

/// The name and the offset of each element, of which there is at least one.
pub fn elements(tree: &Tree, id: Id) -> Vec<(Info, u64)> {
    let mut elements = declared_elements(tree, id);
    if let Some(supplement) = &tree[id].definition.supplement {
        elements.iter_mut().for_each(|(info, _)| supplement.complete_info(info));
    }
    elements
}

fn declared_elements(tree: &Tree, id: Id) -> Vec<(Info, u64)> {
    let (definition, settings) = (tree[id].definition, tree[id].settings());
    let mut info = Info {
        name: plain(&definition.name).into(),
        description: settings.description.clone().unwrap_or_default(),
        origin: definition.origin.clone(),
        flaws: settings.flaws.clone(),
        ..Info::default()
    };
    let offset = settings.offset.unwrap_or_else(|| {
        let missing = match definition.kind {
            Kind::Peripheral => "<baseAddress>",
            Kind::Field => "<bitOffset>, <lsb> or <bitRange>",
            _ => "<addressOffset>",
        };
        let message = format!("the {} has no {missing}", definition.kind);
        info.flaws.add(Aspect::Place, tree.error(id, message));
        0
    });

    let single = |mut info: Info, aspect, message: &str, help: &str| {
        info.flaws.add(aspect, tree.error(id, message).help(help));
        vec![(info, offset)]
    };
    let placeholders = definition.name.matches("%s").count();
    let (dim, increment) = match (settings.dim, settings.increment, placeholders) {
        (None, _, 0) => return vec![(info, offset)],
        (Some(dim), Some(increment), 0 | 1) => (dim, increment),
        (None, ..) => {
            let message = "the name has `%s`, but there is no <dim>";
            return single(info, Aspect::Name, message, "add <dim> and <dimIncrement>");
        }
        (_, None, _) => {
            let help = "add <dimIncrement>, the distance from one element to the next";
            return single(info, Aspect::Whole, "there is a <dim> but no <dimIncrement>", help);
        }
        _ => {
            let help = "nest a cluster for each index";
            return single(info, Aspect::Whole, "the name has more than one `%s`", help);
        }
    };
    if let Some(labels) = settings.labels.as_ref().filter(|labels| labels.count() != u64::from(dim))
    {
        let message = format!("<dim> is {dim}, but <dimIndex> has {} entries", labels.count());
        return single(info, Aspect::Whole, &message, "give one entry for each element");
    }
    if increment.checked_mul(u64::from(dim - 1)).and_then(|span| span.checked_add(offset)).is_none()
    {
        let message = "the last element's offset overflows 64 bits";
        return single(info, Aspect::Whole, message, "check <dimIncrement>");
    }
    if placeholders == 0 {
        let message = "there is a <dim>, but the name has no `%s` to tell the elements apart";
        let help = format!("name it {}[%s]", definition.name);
        info.flaws.add(Aspect::Name, tree.error(id, message).help(help));
        // So that a fix finds every element under the name that the file gives.
        info.vendor_name = Some(info.name.clone());
        info.name = format!("{}%s", info.name).into();
    }

    let elements = (0..dim).map(|position| {
        let label = match &settings.labels {
            Some(labels) => labels.at(position),
            None => position.to_string().into(),
        };
        let mut info = info.for_element(label, position);
        if let Some((element, names)) = info.element.as_mut().zip(settings.element_names.as_ref()) {
            let at = names.values.binary_search_by_key(&position.into(), |it| it.value);
            element.alias = at.ok().map(|at| names.values[at].info.name.clone());
        }
        (info, offset + increment * u64::from(position))
    });
    elements.collect()
}
