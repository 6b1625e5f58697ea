//! The manual: its code, its links and its walk-through.

mod getting_started;
mod links;
mod markdown;

use std::path::PathBuf;

use markdown::{Block, Page, pages};
use pacsmith_test_support::{
    FIRMWARE_CONFIG, M4, Package, chip_crate, pacsmith, read, root, run, tree,
};

/// The pages that users read.
fn manual() -> impl Iterator<Item = PathBuf> {
    pages().filter(|page| {
        let is_for_users = page.starts_with(root().join("docs"))
            && !page.starts_with(root().join("docs/development"));
        is_for_users || page.parent() == Some(root())
    })
}

/// Each block that is fenced as `language`, with a name made from its page and its place there.
fn blocks(language: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    for page in manual() {
        let name = page.strip_prefix(root()).unwrap().with_extension("");
        let name = name.to_string_lossy().to_lowercase().replace(['-', '/', '\\'], "_");
        for (at, Block { fence, code }) in Page::read(&page).blocks.into_iter().enumerate() {
            let is_compiled = ["rust", "rust,firmware"].contains(&fence.as_str())
                || (fence == "rust,file" && page.ends_with("getting-started.md"));
            assert!(is_compiled || !fence.starts_with("rust"), "{name}: {fence}");
            if fence == language {
                blocks.push((format!("{name}_{at}"), code));
            }
        }
    }
    assert!(!blocks.is_empty());
    blocks
}

/// A package on the S32K144's crate, which it knows by that crate's own name.
fn package(name: &str, feature: &str, more_manifest: &str) -> Package {
    let package = Package::new(name, &chip_crate!("S32K144"), &[feature], more_manifest);
    let manifest = read(&package.folder.join("Cargo.toml")).replace("\npac = ", "\ns32k144-pac = ");
    package.file("Cargo.toml", manifest)
}

#[test]
fn every_snippet_runs_on_the_mock() {
    let mut tests = "#![cfg(test)]\n#![allow(unused)]\nuse s32k144_pac as pac;\n".to_owned();
    let blocks = blocks("rust");
    for (name, code) in &blocks {
        tests += &format!(
            "#[test]\nfn {name}() {{ let chip = pac::mock::Chip::new(); {{\n{code}\n}} }}\n"
        );
    }
    let package = package("docs-snippets", "mock", "").file("src/lib.rs", tests);
    run(package.cargo().args(["test", "--lib"]))
        .succeeded()
        .printed(&format!("{} passed", blocks.len()));
}

#[test]
fn every_program_links() {
    let mut package = package(
        "docs-firmware",
        "startup",
        "cortex-m = \"0.7\"\ncortex-m-rt = \"0.7\"\npanic-halt = \"1\"",
    )
    .file(".cargo/config.toml", FIRMWARE_CONFIG);
    let _ = std::fs::remove_dir_all(package.folder.join("src/bin"));
    for (name, code) in blocks("rust,firmware") {
        package =
            package.file(&format!("src/bin/{name}.rs"), format!("#![deny(warnings)]\n{code}"));
    }
    run(package.cargo().args(["build", "--target", M4])).succeeded();
}

#[test]
fn every_flag_is_documented_and_every_command_has_an_example() {
    let manual: String = manual().map(|page| read(&page)).collect();
    let help = run(pacsmith!("--help")).succeeded().stdout;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.filter(|command| !["", "help"].contains(command)) {
        let help = run(pacsmith!(command, "--help")).succeeded().printed("Example").stdout;
        let options = help.split("Example").next().unwrap().split([' ', ',', '`', ']', ';', '\n']);
        for flag in options.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(manual.contains(flag), "{command} {flag} is in no page");
        }
    }
}

#[test]
fn every_invariant_names_a_test_that_exists() {
    let files =
        ["generator", "tests"].into_iter().flat_map(|it| tree(&root().join(it)).into_values());
    let code: String = files.filter_map(|bytes| String::from_utf8(bytes).ok()).collect();
    let page = read(&root().join("docs/development/architecture.md"));
    let invariants = Vec::from_iter(page.split("\n\n").filter(|it| it.starts_with("**")));
    assert!(!invariants.is_empty());
    for invariant in invariants {
        let test = invariant.split("Test: `").nth(1).and_then(|rest| rest.split('`').next());
        assert!(test.is_some_and(|test| code.contains(&format!("fn {test}("))), "{invariant}");
    }
}
