//! The plan as a flat list of registers, each with the Rust expression that leads to it.

use super::shape::{Instance, Module, Plan, Target, ValueType};

/// One way to reach one register. An element of a short run has two: `tval(0)` and `tval0()`.
pub struct Route<'p, 'a> {
    pub module: &'p Module<'a>,
    pub instance: &'p Instance<'a>,
    /// From the crate's root: `CAN0.mb(4).id()`.
    pub expression: String,
    pub address: u64,
    pub value: &'p ValueType<'a>,
}

impl<'a> Plan<'a> {
    pub fn routes(&self) -> Vec<Route<'_, 'a>> {
        let mut routes = Vec::new();
        for module in &self.modules {
            for instance in &module.instances {
                let mut walk = Walk { module, instance, routes: &mut routes };
                walk.visit(Target::Block(0), instance.constant.clone(), instance.peripheral.base);
            }
        }
        routes
    }
}

struct Walk<'r, 'p, 'a> {
    module: &'p Module<'a>,
    instance: &'p Instance<'a>,
    routes: &'r mut Vec<Route<'p, 'a>>,
}

impl Walk<'_, '_, '_> {
    fn visit(&mut self, target: Target, expression: String, address: u64) {
        let Self { module, instance, .. } = *self;
        let block = match target {
            Target::Block(at) => &module.blocks[at],
            Target::Value(at) => {
                let value = &module.values[at];
                return self.routes.push(Route { module, instance, expression, address, value });
            }
        };
        for accessor in &block.accessors {
            let Some((commonest, others)) = accessor.presence.split_last() else { continue };
            let own = others.iter().find(|case| case.places.iter().any(|p| p.address == address));
            let indexes = &own.unwrap_or(commonest).indexes;
            for slot in accessor.slots.iter().filter(|s| indexes.binary_search(&s.index).is_ok()) {
                let index = if accessor.indexed { slot.index.to_string() } else { String::new() };
                let expression = format!("{expression}.{}({index})", accessor.name);
                self.visit(accessor.target, expression, address + slot.offset);
            }
        }
    }
}
