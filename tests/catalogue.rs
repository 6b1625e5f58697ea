//! What is known of chips is data in svd/profiles/, and only there.

use pacsmith_test_support::{root, tree};
use toml::{Table, Value};

fn families() -> Vec<Table> {
    let files = tree(&root().join("svd/profiles"));
    let families = files.iter().filter(|(path, _)| path.ends_with("/family.toml"));
    families.map(|(_, text)| toml::from_slice(text).unwrap()).collect()
}

fn list<'a>(family: &'a Table, key: &str) -> impl Iterator<Item = &'a Value> {
    family[key].as_array().unwrap().iter()
}

fn chips(family: &Table) -> &Table {
    family["chips"].as_table().unwrap()
}

/// The lines before a file's tests that name a family or a chip, or another of the same series.
fn lines_that_name_a_chip(code: &str, families: &[Table]) -> Vec<usize> {
    let names = families
        .iter()
        .flat_map(|family| chips(family).keys().map(String::as_str).chain(family["name"].as_str()));
    let series = Vec::from_iter(names.map(|name| name.trim_end_matches(char::is_numeric)));
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap().to_uppercase();
    let lines = code.lines().zip(1..).filter(|(line, _)| series.iter().any(|it| line.contains(it)));
    lines.map(|(_, number)| number).collect()
}

#[test]
fn no_rust_outside_tests_names_a_chip() {
    let (families, mut places) = (families(), Vec::new());
    for folder in ["generator", "templates"] {
        let files = tree(&root().join(folder));
        assert!(files.len() > 30);
        for (path, code) in files {
            if !path.split(['/', '.']).any(|part| part == "tests") {
                let lines = lines_that_name_a_chip(std::str::from_utf8(&code).unwrap(), &families);
                places.extend(lines.iter().map(|line| format!("{folder}/{path}:{line}")));
            }
        }
    }
    assert_eq!(places, [""; 0]);
}

#[test]
fn a_planted_name_is_found() {
    let code = "// As on the S32K344.\nfn f() {}\nconst PAC: &str = \"s32k118-pac\";\n\
                #[cfg(test)]\nmod tests { const CHIP: &str = \"S32K144\"; }";
    assert_eq!(lines_that_name_a_chip(code, &families()), [1, 3]);
}

#[test]
fn every_family_is_whole() {
    let families = families();
    assert_eq!(families.iter().filter(|it| it["default"] == true.into()).count(), 1);
    for family in &families {
        let name = &family["name"];
        assert!(chips(family).contains_key(family["example"].as_str().unwrap()), "{name}");
        for step in ["disable-watchdog", "fill", "early-init", "init-data-bss", "move-vectors"] {
            let times = list(family, "steps").filter(|it| it.as_str() == Some(step)).count();
            assert_eq!(times, 1, "{name}: {step}");
        }
        let regions = Vec::from_iter(list(family, "regions").filter_map(|it| it["name"].as_str()));
        for (chip, facts) in chips(family) {
            let mut sized = facts["sizes"].as_table().unwrap().keys();
            assert_eq!(sized.find(|region| !regions.contains(&region.as_str())), None, "{chip}");
        }
    }
}
