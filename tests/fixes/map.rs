//! A device as `pacsmith map` shows it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use pacsmith_test_support::{CHIPS, pacsmith, run, vendor_svd};
use serde_json::Value;

pub struct Map {
    /// Every peripheral, register and field, by its dotted name.
    pub items: BTreeMap<String, Value>,
    pub interrupts: BTreeMap<String, u64>,
}

impl Map {
    pub fn of(svd: &Path, arguments: &[&str]) -> Self {
        let mut json =
            run(pacsmith!("map", svd, "--format", "json").args(arguments)).succeeded().json();
        let mut items = BTreeMap::new();
        collect(&mut items, "", &mut json, &["peripherals", "registers", "fields"]);
        let interrupts =
            list(&json["interrupts"]).map(|it| (text(&it["name"]), number(&it["number"])));
        Self { items, interrupts: interrupts.collect() }
    }

    /// One of NXP's files, with its profile. Reading it is slow, so the tests share it.
    pub fn vendor(chip: &str) -> &'static Self {
        static MAPS: LazyLock<BTreeMap<&str, OnceLock<Map>>> = LazyLock::new(|| {
            CHIPS.into_iter().chain(["S32K144-2017"]).map(|chip| (chip, OnceLock::new())).collect()
        });
        MAPS[chip].get_or_init(|| Self::of(&vendor_svd(chip), &[]))
    }

    #[track_caller]
    pub fn get(&self, name: &str) -> &Value {
        self.items.get(name).unwrap_or_else(|| panic!("the map has no {name}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    /// The items whose names match, part by part.
    pub fn matching(&self, glob: &str) -> impl Iterator<Item = (&String, &Value)> {
        let (start, parts) = (glob.split(['*', '?']).next().unwrap(), glob.split('.').count());
        let (start, glob) = (start.to_owned(), wildmatch::WildMatch::new(glob));
        let near = self.items.range(start.clone()..).take_while(move |it| it.0.starts_with(&start));
        near.filter(move |(name, _)| name.split('.').count() == parts && glob.matches(name))
    }

    #[track_caller]
    pub fn address(&self, register: &str) -> u64 {
        number(&self.get(register)["address"])
    }

    #[track_caller]
    pub fn mask(&self, field: &str) -> u64 {
        number(&self.get(field)["mask"])
    }

    /// A field's values as the crate names them: `0=Off 1=On`.
    #[track_caller]
    pub fn variants(&self, field: &str) -> String {
        let name =
            |value: &Value| format!("{}={}", number(&value["value"]), text(&value["variant"]));
        list(&self.get(field)["values"]).map(name).collect::<Vec<_>>().join(" ")
    }
}

fn collect(items: &mut BTreeMap<String, Value>, prefix: &str, parent: &mut Value, keys: &[&str]) {
    let [key, deeper @ ..] = keys else { return };
    let Value::Array(children) = parent[key].take() else { panic!("{prefix} has no {key}") };
    for mut child in children {
        let name = format!("{prefix}{}", text(&child["name"]));
        collect(items, &format!("{name}."), &mut child, deeper);
        items.insert(name, child);
    }
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| u64::from_str_radix(&text(value)[2..], 16).unwrap())
}
