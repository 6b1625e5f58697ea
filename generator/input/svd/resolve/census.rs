//! Works out how large the device is before anything is spelt out, and refuses one past the limits.

use std::rc::Rc;

use foldhash::HashMap;

use super::tree::{Id, Members, Tree};
use crate::base::diagnostic::Result;
use crate::base::limits::{self, Size};
use crate::input::svd::read::Kind;

#[derive(Clone, Copy, Default)]
struct Census {
    size: Size,
    /// The levels of clusters.
    depth: usize,
}

/// Fails at `id` if a count is past its limit.
pub fn check(size: Size, tree: &Tree, id: Id) -> Result<()> {
    size.excess().map_or(Ok(()), |excess| Err(tree.error(id, format!("with this, {excess}"))))
}

pub fn check_size(tree: &Tree) -> Result<()> {
    let mut counter = Counter { tree, lists: HashMap::default(), open: Vec::new() };
    counter.list(&tree.peripherals).map(drop)
}

struct Counter<'t, 'a> {
    tree: &'t Tree<'a>,
    /// The lists that derived items share, so that each is counted once.
    lists: HashMap<*const Members, Census>,
    /// The clusters that are being counted, outermost first.
    open: Vec<Id>,
}

impl Counter<'_, '_> {
    fn list(&mut self, members: &Rc<Members>) -> Result<Census> {
        if members.ids.is_empty() {
            return Ok(Census::default());
        }
        if let Some(&census) = self.lists.get(&Rc::as_ptr(members)) {
            return Ok(census);
        }
        let mut total = Census::default();
        for &id in &members.ids {
            let item = self.item(id)?;
            let dim = u64::from(self.tree[id].settings().dim.unwrap_or(1));
            total.size = total.size.plus(item.size, dim);
            total.depth = total.depth.max(item.depth);
            check(total.size, self.tree, id)?;
        }
        if Rc::strong_count(members) > 1 {
            self.lists.insert(Rc::as_ptr(members), total);
        }
        Ok(total)
    }

    fn item(&mut self, id: Id) -> Result<Census> {
        let tree = self.tree;
        let too_deep = || {
            let limit = limits::CLUSTER_DEPTH;
            tree.error(id, format!("clusters are nested too deeply; the limit is {limit}"))
        };
        let is_cluster = tree.kind(id) == Kind::Cluster;
        if is_cluster {
            // A cluster that derives from one around it would hold itself.
            if let Some(first) = self.open.iter().position(|&other| other == id) {
                return Err(tree.cycle(&self.open[first..]));
            }
            if self.open.len() == limits::CLUSTER_DEPTH {
                return Err(too_deep());
            }
            self.open.push(id);
        }
        let mut census = self.list(&tree[id].members)?;
        if is_cluster {
            self.open.pop();
            census.depth += 1;
            if census.depth > limits::CLUSTER_DEPTH {
                return Err(too_deep());
            }
        }
        match tree.kind(id) {
            Kind::Peripheral | Kind::Cluster | Kind::Register => census.size.registers += 1,
            Kind::Field => census.size.fields += 1,
            Kind::Enumeration => {
                let values = tree[id].settings().values.as_ref();
                census.size.enum_values += values.map_or(0, |set| set.values.len() as u64).max(1);
            }
        }
        Ok(census)
    }
}
