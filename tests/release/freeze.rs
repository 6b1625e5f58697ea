//! Storing what a new release does.

use std::fs::File;
use std::io::Write;

use pacsmith_test_support::{tree, write};

use super::project::{Project, Stored, guard_path};
use super::{commands, manual};

#[test]
#[ignore = "writes fixtures: see docs/development/testing.md"]
fn freeze() {
    let binary = std::env::var_os("RELEASED").expect("RELEASED names the released binary");
    let binary = std::fs::canonicalize(binary).expect("RELEASED names a file");
    let version = Project::empty().run(&binary, "--version").succeeded().stdout;
    let release = version.split_whitespace().last().unwrap().parse().unwrap();
    for stored in Stored::all().iter().filter(|it| it.release == release && it.has_crate()) {
        let project = stored.inputs();
        project.run(&binary, "generate").succeeded();
        let mut archive = zip::ZipWriter::new(File::create(stored.archive()).unwrap());
        for (name, bytes) in tree(&project.path("pac")) {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(&bytes).unwrap();
        }
        archive.finish().unwrap();
        write(&stored.folder.with_extension("changes"), "");
    }
    let frozen = |name: &str, text: String| write(&guard_path("frozen").join(name), text);
    frozen("flags.toml", toml::to_string(&commands::flags(&binary)).unwrap());
    frozen("commands.toml", toml::to_string(&commands::outcomes(&binary)).unwrap());
    frozen("board.txt", manual::board_output(&binary));
}
