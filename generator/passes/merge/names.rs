//! What becomes of the file's names and texts.

use crate::base::names::{is_placeholder, run_together};
use crate::model::{Field, Info, Text, WriteEffect};

/// Gives an item the text, the place and the mistakes of its counterpart, and its name as an alias.
pub fn adopt(own: &mut Info, given: &Info) {
    if !given.description.is_empty() {
        own.description = given.description.clone();
    }
    own.svd_name = Some(given.name.clone()).filter(|name| !own.is_called(name));
    if !is_added(own) {
        own.origin = given.origin.clone();
    }
    own.flaws.extend(given.flaws.iter().cloned());
}

pub fn add_alias(own: &mut Info, name: &Text) {
    if !own.is_called(name) && own.svd_names().all(|it| it != &**name) {
        own.svd_aliases.push(name.clone());
    }
}

/// What a fix has added has no place, which tells `lint` that its overlaps are meant.
pub fn is_added(info: &Info) -> bool {
    info.origin.span().is_none()
}

/// A name's letters alone, which the elements of an array share.
pub fn letters_of(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase()).collect()
}

/// Names that agree up to their first number can form one array or cluster.
pub fn before_number(name: &str) -> String {
    run_together(name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default())
}

/// Whether the field only stands for reserved bits, and so says nothing of them.
pub fn fills_gap(Field { info, write_effect, .. }: &Field) -> bool {
    let is_reserved = info.name.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("reserved"));
    (is_reserved || is_placeholder(&info.name)) && *write_effect == WriteEffect::Store
}

/// Renames a new item that would take the name of one of the chip's, or change its accessor.
pub fn free_name<'a>(
    info: &mut Info,
    mut taken: impl Iterator<Item = &'a Info>,
    key: fn(&str) -> String,
) {
    let own = key(&info.name);
    if taken.any(|it| key(&it.name) == own) {
        info.svd_name = Some(info.name.clone());
        info.name = format!("EXTRA_{}", info.name).into();
        if let Some(element) = &mut info.element {
            element.template = format!("EXTRA_{}", element.template).into();
        }
    }
}

/// Puts the texts of clusters that the crate will not have before that of a register in them.
pub fn describe_within<'a>(info: &mut Info, clusters: impl Iterator<Item = &'a Info>) {
    let texts = clusters.map(|it| it.description.trim().trim_end_matches('.'));
    let mut texts = Vec::from_iter(texts.filter(|it| !it.is_empty()));
    if !texts.is_empty() {
        texts.extend(Some(&*info.description).filter(|it| !it.is_empty()));
        info.description = texts.join(": ").into();
    }
}
