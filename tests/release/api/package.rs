//! What a program sees of a crate besides its code: the manifest and the memory map.

use super::Files;
use crate::facts::Facts;

pub fn add(files: &Files, facts: &mut Facts) {
    let text = |name: &str| String::from_utf8_lossy(files.get(name).map_or(&[], Vec::as_slice));
    let manifest: toml::Table = toml::from_str(&text("Cargo.toml")).unwrap();
    for key in ["name", "version", "rust-version"] {
        facts.add("Cargo.toml", key, manifest["package"][key].as_str().unwrap());
    }
    let features = manifest["features"].as_table().unwrap();
    for (name, enabled) in features {
        let member = format!("feature {name}");
        facts.add("Cargo.toml", &member, "offered");
        let enabled = enabled.as_array().into_iter().flatten().filter_map(toml::Value::as_str);
        for other in enabled.filter(|other| features.contains_key(*other)) {
            facts.add("Cargo.toml", &member, format!("enables {other}"));
        }
    }
    // Their types and traits are part of the API, so they must stay in one semver range.
    for (name, dependency) in manifest["dependencies"].as_table().unwrap() {
        let version = dependency.get("version").unwrap_or(dependency).as_str().unwrap();
        let parts = Vec::from_iter(version.split('.'));
        let range = &parts[..if parts[0] == "0" { 2 } else { 1 }];
        facts.add("Cargo.toml", format!("dependency {name}"), range.join("."));
    }
    for line in text("memory.x").lines().map(str::trim) {
        if let Some((name, place)) = line.split_once(" : ORIGIN") {
            facts.add("memory.x", name, format!("ORIGIN{place}"));
        } else if line.starts_with("REGION_ALIAS") || line.starts_with("INCLUDE") {
            facts.add("memory.x", line.trim_end_matches(';'), "yes");
        }
    }
}
