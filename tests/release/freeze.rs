//! Freezing a release.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use pacsmith_test_support::{tree, write};

use crate::facts::Facts;
use crate::release::{self, Project, Release};
use crate::{api, subjects};

/// Writes what a release's folder lacks, with that release's binary. It replaces no file.
#[test]
#[ignore = "writes fixtures: see docs/upgrading.md"]
fn freeze() {
    let binary = std::env::var_os("RELEASED").expect("RELEASED names the released binary");
    let binary = std::fs::canonicalize(binary).expect("RELEASED names a file");
    let version = Project::empty().run(&binary, "--version").succeeded().stdout;
    let release = Release::named(version.split_whitespace().last().unwrap());
    if !release.folder.exists() {
        let inputs = tree(&release::all().pop().unwrap().folder).into_iter();
        for (name, bytes) in inputs.filter(|(it, _)| !it.starts_with("facts/") && it != "pac.zip") {
            write(&release.folder.join(name), bytes);
        }
    }
    if !release.stored_crate().exists() {
        let project = release.inputs();
        project.run(&binary, "generate").succeeded();
        archive(&project.path("pac"), &release.stored_crate());
    }
    for subject in subjects::ALL.iter().filter(|subject| !release.facts_file(subject).exists()) {
        let facts = subjects::observe(subject, &release, &binary, None);
        let text = facts.to_string();
        let unread = Vec::from_iter(text.lines().filter(|line| line.contains(api::UNREADABLE)));
        assert!(unread.is_empty(), "{subject}: {unread:#?}");
        assert!(Facts::parse(&text) == facts, "{subject} does not read back as it is written");
        write(&release.facts_file(subject), text);
    }
}

fn archive(folder: &Path, path: &Path) {
    let mut archive = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in tree(folder) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap();
}
