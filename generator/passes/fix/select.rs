//! Finds the items that a pattern names, or says why there are none.

use std::collections::BTreeMap;

use super::fault::{Fault, Outcome};
use super::pattern::{ANY_CLUSTERS, Part, Pattern};
use super::syntax;
use super::tree::{Kind, Node};
use crate::base::names::natural_order;
use crate::base::text;

/// The indices that lead from the root to an item.
pub type Path = Vec<usize>;

/// A pattern that matched nothing.
pub struct Miss {
    pub fault: Fault,
    /// How many of its parts did match.
    pub depth: usize,
}

/// The items of the given `kinds` that `parts`, the start of `pattern`, lead to.
pub fn select(
    root: Node,
    pattern: &Pattern,
    parts: &[Part],
    kinds: &[Kind],
) -> Result<Vec<Path>, Miss> {
    walk(root, pattern, parts, kinds).map_err(|Miss { fault, depth }| {
        let fits = |text: &String| {
            let patterns = Pattern::parse(text, pattern.at).unwrap_or_default();
            patterns.first().is_some_and(|it| walk(root, it, &it.parts, kinds).is_ok())
        };
        let named: Vec<&str> = parts.iter().map(|part| &*part.text).collect();
        let named = named.join(".");
        let fault = match with_other_separators(&named).find(fits) {
            Some(text) if depth < parts.len() => {
                fault.help(format!("did you mean `{text}{}`?", &pattern.text[named.len()..]))
            }
            _ => fault,
        };
        Miss { fault, depth }
    })
}

/// The crate has `tcd(0).csr()` whether the SVD has `TCD0.CSR` or `TCD0_CSR`, and `c(0).sc()` for
/// `C0SC`, so a dot is easily misplaced.
fn with_other_separators(named: &str) -> impl Iterator<Item = String> {
    [(".", "_"), (".", ""), ("_", ".")].into_iter().flat_map(move |(old, new)| {
        named.rmatch_indices(old).map(move |(at, _)| [&named[..at], new, &named[at + 1..]].concat())
    })
}

fn walk(root: Node, pattern: &Pattern, parts: &[Part], kinds: &[Kind]) -> Result<Vec<Path>, Miss> {
    let mut level = vec![(Path::new(), root)];
    for (depth, part) in parts.iter().enumerate() {
        if part.text == ANY_CLUSTERS {
            level = with_clusters(level);
            continue;
        }
        let mut next = Vec::new();
        for (path, parent) in &level {
            let found =
                matches(*parent, part, pattern.at).map_err(|fault| Miss { fault, depth })?;
            let longer = |index| ([path, &[index][..]].concat(), parent.at(&[index]));
            next.extend(found.into_iter().map(longer));
        }
        if next.is_empty() {
            let kinds = if depth + 1 == parts.len() { kinds } else { &[] };
            return Err(Miss { fault: no_match(root, &level, pattern, depth, kinds), depth });
        }
        level = next;
    }
    let found = level[0].1;
    level.retain(|(_, node)| node.kind().is_some_and(|kind| kinds.contains(&kind)));
    if level.is_empty() && !kinds.is_empty() {
        let named: Vec<&str> = parts.iter().map(|part| &*part.text).collect();
        let (wanted, found) = (kinds[0], found.kind().map_or("device".into(), |it| it.to_string()));
        let message = format!("`{}` names a {found}, and not a {wanted}", named.join("."));
        let help = "a target is the whole dotted name, as in `field = \"UART0.STAT.OR\"`";
        return Err(Miss { fault: Fault::new(pattern.at, message).help(help), depth: parts.len() });
    }
    Ok(level.into_iter().map(|(path, _)| path).collect())
}

/// The nodes, and all the clusters inside them.
fn with_clusters(mut pending: Vec<(Path, Node)>) -> Vec<(Path, Node)> {
    let mut found = BTreeMap::new();
    while let Some((path, node)) = pending.pop() {
        if found.insert(path.clone(), node).is_none() {
            let clusters =
                node.children().enumerate().filter(|it| matches!(it.1, Node::Cluster(_)));
            pending.extend(clusters.map(|(index, it)| ([&path, &[index][..]].concat(), it)));
        }
    }
    found.into_iter().collect()
}

/// A plain name also finds an item that an earlier fix has renamed, and a number finds a value.
fn matches(parent: Node, part: &Part, at: usize) -> Outcome<Vec<usize>> {
    let indices = |test: &dyn Fn(Node) -> bool| -> Vec<usize> {
        parent.children().enumerate().filter(|(_, node)| test(*node)).map(|(i, _)| i).collect()
    };
    if let Some(glob) = &part.glob {
        return Ok(indices(&|node| glob.matches(node.name())));
    }
    let mut named = indices(&|node| node.name() == part.text);
    if named.is_empty() {
        let vendor_name = |node: Node<'_>| node.info()?.vendor_name.clone();
        named = indices(&|node| vendor_name(node).as_deref() == Some(&part.text));
    }
    let Some(number) = syntax::number(&part.text) else { return Ok(named) };
    let numbered = indices(&|node| matches!(node, Node::Value(value) if value.value == number));
    let is_decimal = part.text.bytes().all(|byte| byte.is_ascii_digit());
    match (named.is_empty(), numbered.is_empty()) {
        (_, true) => Ok(named),
        (false, false) if named != numbered && is_decimal => {
            let message = format!("`{number}` is one value's name and another's number");
            Err(Fault::new(at, message).help("write the number with `0x` or `0b`"))
        }
        _ => Ok(numbered),
    }
}

/// Suggests only items of the given `kinds`, or any if there are none.
fn no_match(
    root: Node,
    parents: &[(Path, Node)],
    pattern: &Pattern,
    depth: usize,
    kinds: &[Kind],
) -> Fault {
    let wanted = &pattern.parts[depth].text;
    let children = parents.iter().flat_map(|(_, parent)| parent.children());
    let fits = |node: &Node| kinds.is_empty() || node.kind().is_some_and(|it| kinds.contains(&it));
    let mut names: Vec<&str> = children.filter(fits).map(Node::name).collect();
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    let parent = root.dotted_name(&parents[0].0);
    let message = format!("`{}` matches nothing: {parent} has no `{wanted}`", pattern.text);
    let fault = Fault { subject: parent, ..Fault::new(pattern.at, message) };
    match text::nearest(wanted, names.iter().copied()) {
        Some(nearest) => {
            let mut parts: Vec<&str> = pattern.parts.iter().map(|part| &*part.text).collect();
            parts[depth] = nearest;
            fault.help(format!("did you mean `{}`?", parts.join(".")))
        }
        None => fault.suggest(wanted, &names),
    }
}
