//! Today's binary opens the project of each release, and loses none of it.

use pacsmith_test_support::{read, tree, write};

use crate::release::{self, Project, Release, today};

/// Panics unless the crate is read as the release's own, and is then replaced as a new one would
/// be written, with the user's files left as they are.
fn upgrade(release: &Release, project: &Project) {
    let own_file = project.path("pac/NOTES.md");
    write(&own_file, "Mine.");
    let report = project.run(today(), "check --format json").json();
    assert_eq!(report["generated_by"], release.version, "the record's version is not read");
    assert!(report["changes"].is_array(), "the record's API is not read");
    assert!(!report["causes"].to_string().contains("edit"), "the record's digests are not read");

    let generated = project.run(today(), "generate").succeeded();
    assert!(!generated.stderr.contains("replaced"), "{}", generated.stderr);
    assert_eq!(read(&own_file), "Mine.");
    std::fs::remove_file(own_file).unwrap();

    let fresh = release.inputs();
    fresh.run(today(), "generate").succeeded();
    assert!(tree(&project.path("")) == tree(&fresh.path("")), "the upgrade left something behind");
    for (name, bytes) in tree(&release.folder.join("project")) {
        assert!(std::fs::read(project.path(&name)).unwrap() == bytes, "{name} was rewritten");
    }
}

#[test]
fn a_stored_project_is_upgraded_without_force() {
    for release in release::all() {
        let project = release.project();
        upgrade(&release, &project);
        project.run(today(), "check").succeeded();
        project.run(today(), "verify").succeeded();
    }
}

/// Upgrades the first release's project, with one of its files made unreadable to this release.
fn upgrade_with(file: &str, old: &str, new: &str) {
    let release = Release::named("0.1.0");
    let project = release.project();
    write(&project.path(file), read(&project.path(file)).replacen(old, new, 1));
    upgrade(&release, &project);
}

#[test]
#[should_panic(expected = "unknown field `output-folder`")]
fn a_config_key_that_is_not_read_is_caught() {
    upgrade_with("pacsmith.toml", "output =", "output-folder =");
}

#[test]
#[should_panic(expected = "the record's API is not read")]
fn a_record_that_is_read_in_part_is_caught() {
    upgrade_with("pac/pacsmith-record.json", "\"api\"", "\"surface\"");
}

#[test]
#[should_panic(expected = "the record's digests are not read")]
fn a_digest_that_no_longer_matches_is_caught() {
    upgrade_with("pac/src/kiln.rs", "Generated", "Made");
}
