//! Random devices, resolved and compared with a naive flattening that copies and recurses.

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::input::svd::testing::{self, item, tag};

const TAGS: [&str; 4] = ["peripheral", "cluster", "register", "field"];
const PERIPHERAL: usize = 0;
const CLUSTER: usize = 1;
const REGISTER: usize = 2;
const FIELD: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Properties {
    size: Option<u32>,
    access: Option<&'static str>,
    reset: Option<u64>,
}

impl Properties {
    fn or(self, other: Self) -> Self {
        let (size, access) = (self.size.or(other.size), self.access.or(other.access));
        Self { size, access, reset: self.reset.or(other.reset) }
    }
}

#[derive(Clone, Debug)]
struct Node {
    level: usize,
    name: String,
    offset: Option<u64>,
    /// A field's `size` is its width.
    properties: Properties,
    /// The count, the stride and the first label.
    array: Option<(u64, u64, u64)>,
    /// The position of the sibling that it derives from.
    source: Option<usize>,
    children: Vec<Node>,
}

/// Siblings, named from a small pool so that a derived item's children often replace others.
fn siblings(level: usize, depth: u32) -> BoxedStrategy<Vec<Node>> {
    let children = match level {
        FIELD => Just(Vec::new()).boxed(),
        REGISTER => siblings(FIELD, 0),
        _ if depth == 0 => siblings(REGISTER, 0),
        _ => (siblings(REGISTER, 0), siblings(CLUSTER, depth - 1))
            .prop_map(|(registers, clusters)| [registers, clusters].concat())
            .boxed(),
    };
    let access = weighted(0.3, select(&["read-only", "write-only", "read-write"][..]));
    let properties = (weighted(0.4, select(&[8, 16, 32][..])), access, weighted(0.3, 0..256_u64));
    let array = weighted(0.3, (1..3_u64, 1..64_u64, 0..3_u64));
    let source = weighted(0.5, (any::<Index>(), any::<bool>()));
    let node = (0..32_u64, properties, array, source, children);
    let count = if level == PERIPHERAL { 1..4 } else { 0..4 };
    (vec(node, count), any::<bool>())
        .prop_map(move |(nodes, forward)| {
            let count = nodes.len();
            let nodes = nodes.into_iter().enumerate().map(|(position, node)| {
                let (offset, (mut size, access, mut reset), array, source, children) = node;
                // All references point one way, so there is no cycle.
                let allowed = if forward { position + 1..count } else { 0..position };
                let source = source.filter(|_| !allowed.is_empty());
                let offset = Some(offset).filter(|_| source.is_none_or(|(_, moved)| moved));
                let source = source.map(|(index, _)| allowed.start + index.index(allowed.len()));
                if level == FIELD {
                    (size, reset) = (size.or(source.is_none().then_some(1)), None);
                }
                let placeholder = if array.is_some() { "_%s" } else { "" };
                let name = format!("{}{position}{placeholder}", &TAGS[level][..1]);
                let properties = Properties { size, access, reset };
                Node { level, name, offset, properties, array, source, children }
            });
            nodes.collect()
        })
        .boxed()
}

/// The siblings of a node's own level, which its `source` counts.
fn peers(nodes: &[Node], level: usize) -> Vec<&Node> {
    nodes.iter().filter(|node| node.level == level).collect()
}

/// `path` is the dotted name of the parent, with a final dot.
fn xml(nodes: &[Node], path: &str) -> String {
    let one = |node: &Node| {
        let Properties { size, access, reset } = node.properties;
        let offset = ["baseAddress", "addressOffset", "addressOffset", "bitOffset"][node.level];
        let size_tag = if node.level == FIELD { "bitWidth" } else { "size" };
        let children = xml(&node.children, &format!("{path}{}.", node.name));
        let body = [
            node.offset.map(|value| tag(offset, format!("{value:#x}"))),
            size.map(|size| tag(size_tag, size)),
            access.map(|access| tag("access", access)),
            reset.map(|reset| tag("resetValue", format!("#{reset:b}"))),
            node.array.map(|(count, stride, first)| {
                testing::dim(count, stride)
                    + &tag("dimIndex", format!("{first}-{}", first + count - 1))
            }),
            Some(match node.level {
                PERIPHERAL => tag("registers", children),
                REGISTER => tag("fields", children),
                _ => children,
            }),
        ];
        let head = match node.source.map(|source| &peers(nodes, node.level)[source].name) {
            Some(source) if access.is_some() => format!("{} from {path}{source}", node.name),
            Some(source) => format!("{} from {source}", node.name),
            None => node.name.clone(),
        };
        item(TAGS[node.level], &head, &body.into_iter().flatten().collect::<String>())
    };
    nodes.iter().map(one).collect()
}

/// The node with its source copied into it, and likewise all inside it.
fn copied(node: &Node, nodes: &[Node]) -> Node {
    let mut copy = node.clone();
    copy.children = node.children.iter().map(|child| copied(child, &node.children)).collect();
    if let Some(source) = node.source {
        let mut source = copied(peers(nodes, node.level)[source], nodes);
        copy.offset = copy.offset.or(source.offset);
        copy.properties = copy.properties.or(source.properties);
        source.children.retain(|child| node.children.iter().all(|own| own.name != child.name));
        copy.children.extend(source.children);
    }
    copy
}

fn flatten(node: &Node, path: &str, base: u64, outer: Properties, lines: &mut Vec<String>) {
    let (count, stride, first) = node.array.unwrap_or((1, 0, 0));
    let properties = node.properties.or(outer);
    for position in 0..count {
        let name = format!("{path}{}", node.name.replace("%s", &(first + position).to_string()));
        let offset = node.offset.unwrap() + position * stride;
        let Properties { size: Some(size), access: Some(access), reset: Some(reset) } = properties
        else {
            panic!("the device gives every property");
        };
        match node.level {
            REGISTER => lines.push(format!("{name} {} {size} {access} {reset}", base + offset)),
            FIELD => lines.push(format!("{name} {offset} {size} {access}")),
            _ => {}
        }
        for child in &node.children {
            flatten(child, &format!("{name}."), base + offset, properties, lines);
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(0x5332),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn resolving_agrees_with_a_naive_flattening(peripherals in siblings(PERIPHERAL, 2)) {
        let defaults = Properties { size: Some(32), access: Some("read-write"), reset: Some(0) };
        let mut expected = Vec::new();
        for peripheral in &peripherals {
            flatten(&copied(peripheral, &peripherals), "", 0, defaults, &mut expected);
        }

        let svd = testing::device("<access>read-write</access>", &xml(&peripherals, ""));
        let mut found = Vec::new();
        for located in testing::resolved(&svd).device.registers() {
            let (name, register) = (located.path(), located.register);
            let (access, reset) = (register.access.as_str(), register.reset.unwrap().value);
            found.push(format!("{name} {} {} {access} {reset}", located.address, register.size));
            found.extend(register.fields.iter().map(|field| {
                let access = field.access.as_str();
                format!("{name}.{} {} {} {access}", field.info.name, field.offset, field.width)
            }));
        }
        expected.sort();
        found.sort();
        prop_assert_eq!(found, expected, "{}", svd);

        // Random offsets and widths make most of the mistakes that settling has to mend.
        crate::passes::settle::assert_promises(&super::examined(&svd).device);
    }
}
