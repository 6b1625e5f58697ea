//! The action that makes an array of clusters of numbered names, such as `CH0_CSR` and `CH0_ES`.

use std::collections::BTreeMap;

use super::fault::{Fault, Outcome};
use super::parse::Fix;
use super::set::give_name;
use super::tree::{Kind, Node, NodeMut};
use crate::model::{Cluster, Device, Info, Item};

/// Moves the children called `<template with a number>_<rest>` into clusters, as `<rest>`.
pub fn group(device: &mut Device, fix: &Fix, path: &[usize], template: &str) -> Outcome {
    let (before, after) = template.split_once("%s").unwrap_or_default();
    let split = |name: &str| {
        let rest = name.strip_prefix(before)?;
        let (label, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let rest = rest.strip_prefix(after)?.strip_prefix('_').filter(|it| !it.is_empty())?;
        Some((label.parse::<u32>().ok()?, rest.to_owned()))
    };
    let parent = Node::root(device, fix.kind).at(path);
    let children = parent.children().enumerate().filter(|(_, child)| !child.is_removed());
    let found = Vec::from_iter(children.filter_map(|(at, it)| Some((at, split(it.name())?))));
    if found.is_empty() {
        return Err(Fault::new(fix.at, format!("nothing in it is called `{template}_…`")));
    }
    let mut names =
        found.iter().map(|(_, (number, _))| template.replace("%s", &number.to_string()));
    if let Some(name) = names.find(|name| parent.children().any(|child| child.name() == name)) {
        return Err(Fault::new(fix.at, format!("the name `{name}` is already taken")));
    }
    fn node<'a>(device: &'a mut Device, kind: Kind, path: &[usize]) -> NodeMut<'a> {
        NodeMut::root(device, kind).at(path)
    }
    let mut members = BTreeMap::<u32, Vec<(Item, String)>>::new();
    for (at, (number, name)) in found {
        let Some(items) = node(device, fix.kind, path).items() else { continue };
        members.entry(number).or_default().push((items[at].clone(), name));
        node(device, fix.kind, path).remove_child(at);
    }
    let array = Info { notes: vec![fix.reason.clone()], ..Info::new(template, "") };
    let clusters = members.into_iter().zip(0..).map(|((number, members), position)| {
        cluster(array.for_element(number.to_string().into(), position), members)
    });
    if let Some(items) = node(device, fix.kind, path).items() {
        items.extend(clusters);
    }
    Ok(())
}

fn cluster(info: Info, members: Vec<(Item, String)>) -> Item {
    let start = members.iter().map(|(item, _)| item.offset()).min().unwrap_or(0);
    let moved = |(mut item, name): (Item, String)| {
        let (info, offset) = match &mut item {
            Item::Register(it) => (&mut it.info, &mut it.offset),
            Item::Cluster(it) => (&mut it.info, &mut it.offset),
        };
        give_name(info, name.into());
        (info.element, *offset) = (None, *offset - start);
        item
    };
    let items = members.into_iter().map(moved).collect();
    Item::Cluster(Cluster { info, offset: start, items, ..Cluster::default() })
}
