//! A frozen release: one folder, named by its version.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use pacsmith_test_support::{Run, read, root, run, scratch, tree, write};
use tempfile::TempDir;

use crate::facts::Facts;

/// The binary under test.
pub fn today() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_pacsmith"))
}

pub struct Release {
    pub version: String,
    pub folder: PathBuf,
}

/// Every release, the oldest first.
pub fn all() -> Vec<Release> {
    let entries = fs::read_dir(root().join("tests/release")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name());
    let mut versions: Vec<semver::Version> =
        names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    versions.sort();
    assert!(!versions.is_empty(), "no release is frozen");
    versions.iter().map(|version| Release::named(&version.to_string())).collect()
}

impl Release {
    pub fn named(version: &str) -> Self {
        Self { version: version.to_owned(), folder: root().join("tests/release").join(version) }
    }

    pub fn facts_file(&self, subject: &str) -> PathBuf {
        self.folder.join(format!("facts/{subject}.txt"))
    }

    pub fn facts(&self, subject: &str) -> Facts {
        let facts = Facts::parse(&read(&self.facts_file(subject)));
        assert_ne!(facts, Facts::default(), "{} has no facts about {subject}", self.version);
        facts
    }

    /// The crate that the release generated in its project. As an archive it keeps its exact
    /// bytes, whatever git and rustfmt do to the files around it.
    pub fn stored_crate(&self) -> PathBuf {
        self.folder.join("pac.zip")
    }

    /// A copy of the stored project, without its crate.
    pub fn inputs(&self) -> Project {
        let project = Project::empty();
        for (name, bytes) in tree(&self.folder.join("project")) {
            write(&project.path(&name), bytes);
        }
        project
    }

    /// A copy of the stored project, with its crate in `pac/`.
    pub fn project(&self) -> Project {
        let project = self.inputs();
        let mut archive = zip::ZipArchive::new(File::open(self.stored_crate()).unwrap()).unwrap();
        archive.extract(project.path("pac")).unwrap();
        project
    }
}

/// A temporary folder in which pacsmith is run.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", scratch("target"));
        command
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &str) -> Run {
        run(self.command(program).args(arguments.split_whitespace()))
    }
}
