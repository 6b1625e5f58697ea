//! Holds today's pacsmith to what each release did. docs/upgrading.md says how.

mod api;
mod commands;
mod corrections;
mod facts;
mod freeze;
mod planted;
mod release;
mod stored;
mod subjects;

#[path = "0.1.0/library.rs"]
mod library_0_1_0;

#[test]
fn every_release_has_its_library_program_run() {
    for release in release::all() {
        let line = format!("#[path = \"{}/library.rs\"]", release.version);
        assert!(include_str!("main.rs").contains(&line), "tests/release/main.rs lacks {line}");
    }
}
