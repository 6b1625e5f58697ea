//! Finding registers by the expression that leads to them in the generated crate.

use std::ptr;

use crate::base::names::run_together;
use crate::model::{Device, Located};
use crate::plan::{self, Plan, Route};

pub struct RustPaths<'a>(Plan<'a>);

impl<'a> RustPaths<'a> {
    pub fn of(device: &'a Device) -> Self {
        Self(plan::plan(device, &mut Vec::new()))
    }

    /// The registers that `path` leads to. It may leave out the peripheral.
    pub fn registers<'r>(&self, all: &'r [Located<'a>], path: &str) -> Vec<&'r Located<'a>> {
        let path = steps(path);
        self.select(all, |route| route.ends_with(&path))
    }

    /// The same, with the registers of a cluster that `path` leads to.
    pub fn registers_within<'r>(&self, all: &'r [Located<'a>], path: &str) -> Vec<&'r Located<'a>> {
        let path = steps(path);
        self.select(all, |route| route.contains(&path))
    }

    fn select<'r>(
        &self,
        all: &'r [Located<'a>],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<&'r Located<'a>> {
        let routes = self.0.routes();
        let wanted = routes.iter().filter(|route| is_wanted(&steps(&route.expression)));
        wanted.flat_map(|route| reached_by(route, all)).collect()
    }
}

/// `pac::DMA.tcd(0).csr()` and `DMA->TCD[0].CSR` as `.dma.tcd(0).csr.`.
fn steps(path: &str) -> String {
    let path: String = path.rsplit("::").take(1).flat_map(str::split_whitespace).collect();
    let path = path.replace("->", ".").replace('[', "(").replace(']', ")").replace("()", "");
    format!(".{}.", path.strip_prefix("IP_").unwrap_or(&path).to_lowercase())
}

fn reached_by<'r, 'a>(route: &Route, all: &'r [Located<'a>]) -> Vec<&'r Located<'a>> {
    let is_reached = |found: &&Located| {
        found.address == route.address
            && ptr::eq(found.peripheral, route.instance.peripheral)
            && route.value.sites.iter().any(|site| ptr::eq(site.register, found.register))
    };
    let reached: Vec<_> = all.iter().filter(is_reached).collect();
    // Several views of one address can share a type, and then only the name tells them apart.
    let name = run_together(&route.expression);
    let named = reached.iter().find(|found| run_together(&found.path()) == name);
    named.map(|found| vec![*found]).unwrap_or(reached)
}
