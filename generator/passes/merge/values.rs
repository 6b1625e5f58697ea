//! Takes the file's named values as text. A field keeps the chip's type, and an enum its variants.

use std::sync::Arc;

use super::adopt;
use crate::model::{EnumValue, Enumeration, Field};

pub fn merge(own: &mut Field, given: &Field) {
    if given.values().next().is_none() {
        return;
    }
    if own.enums.iter().all(|set| set.is_only_text) {
        let as_text = |set: &Arc<Enumeration>| {
            Arc::new(Enumeration { is_only_text: own.width > 1, ..(**set).clone() })
        };
        own.enums = given.enums.iter().map(as_text).collect();
        return;
    }
    let is_same = |a: &EnumValue, b: &EnumValue| (a.value, a.dont_care) == (b.value, b.dont_care);
    for value in own.enums.iter_mut().flat_map(|set| &mut Arc::make_mut(set).values) {
        if let Some(given) = given.values().find(|it| is_same(it, value)) {
            adopt(&mut value.info, &given.info);
        }
    }
    let others = given.values().filter(|it| !own.values().any(|own| is_same(own, it)));
    let others = Vec::from_iter(others.map(|EnumValue { info, value, .. }| {
        let text = if info.description.is_empty() { &info.name } else { &info.description };
        format!("{value}: {}.", text.trim_end_matches('.'))
    }));
    if !others.is_empty() {
        let title = own.info.description.trim_end_matches('.');
        let title = (!title.is_empty()).then(|| format!("{title}."));
        own.info.description = Vec::from_iter(title.into_iter().chain(others)).join(" ").into();
    }
}
