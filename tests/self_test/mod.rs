//! `pacsmith self-test`: the project that it writes, built and run.

mod command;
mod expectations;
mod harmless;
mod models;
mod small_chip;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use pacsmith_test_support::{
    CHIPS, Package, S32K3_CHIPS, pacsmith, read, root, run, s32k3_tables, scratch, tree,
    vendor_svd, write,
};

use crate::s32k3::made_svd::File;

fn fixture(name: &str) -> PathBuf {
    root().join("tests/self_test/fixtures").join(name)
}

/// A folder with nothing in it.
fn empty(name: &str) -> PathBuf {
    let name = format!("self-test/{name}");
    std::fs::remove_dir_all(scratch(&name)).unwrap();
    scratch(&name)
}

/// Builds a project as its user does, and gives a copy of the image: all have one name.
fn build(project: &Path) -> PathBuf {
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, image) = (TURN.lock(), project.join("image.elf"));
    std::fs::copy(Package::at(project.to_owned()).build(&["--release"]), &image).unwrap();
    image
}

/// A chip's documented table.
fn table(chip: &str) -> String {
    let folder =
        if S32K3_CHIPS.contains(&chip) { s32k3_tables() } else { root().join("svd/documented") };
    read(&folder.join(format!("{chip}.csv")))
}

/// A path for each chip, which is made once.
type PerChip = Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>>;

fn once(all: &PerChip, chip: &str, make: impl FnOnce() -> PathBuf) -> PathBuf {
    let cell = all.lock().unwrap().entry(chip.to_owned()).or_default().clone();
    cell.get_or_init(make).clone()
}

fn chip_image(chip: &str) -> PathBuf {
    static IMAGES: PerChip = Mutex::new(BTreeMap::new());
    once(&IMAGES, chip, || {
        let project = chip_project(chip);
        // One chip of each family is built just as its user does.
        if !["S32K118", "S32K312"].contains(&chip) {
            drop_field_accessors(&project.join("pac/src"));
        }
        build(&project)
    })
}

/// They take half of a crate's time to compile. The image calls none, or it would not build.
fn drop_field_accessors(sources: &Path) {
    // The helpers for mailboxes and descriptors call some.
    let is_plain = |name: &str| !["can", "dma", "tcd"].iter().any(|it| name.starts_with(it));
    for (name, _) in tree(sources).into_iter().filter(|it| is_plain(&it.0)) {
        let source = read(&sources.join(&name));
        let items = source.split("\nvalue!(").map(|item| {
            let name = item.split(',').next().unwrap();
            // A value with options may have private methods that its macro calls.
            let parts = item.split_once(&format!(");\nimpl {name} {{\n"));
            match parts.filter(|(value, _)| !value.contains(['=', ';'])) {
                Some((value, rest)) => {
                    format!("{value});\n{}", rest.split_once("\n}\n").unwrap().1)
                }
                None => item.to_owned(),
            }
        });
        write(&sources.join(&name), Vec::from_iter(items).join("\nvalue!("));
    }
}

/// The self-test of a built-in chip.
fn chip_project(chip: &str) -> PathBuf {
    static PROJECTS: PerChip = Mutex::new(BTreeMap::new());
    once(&PROJECTS, chip, || {
        let input = if S32K3_CHIPS.contains(&chip) {
            format!("--chip={chip}").into()
        } else if CHIPS.contains(&chip) {
            vendor_svd(chip)
        } else {
            // No SVD is published, so this one has the header's names, and marks nothing.
            let mut file = File::of_table(&table(chip), &[""]);
            file.registers.retain(|it| !it.peripheral.starts_with("S32_"));
            file.interrupts.clear();
            // The table gives an array's fields only for its first element.
            let gates = file.registers.iter_mut().filter(|it| it.peripheral == "PCC");
            gates.for_each(|it| it.fields = vec![("CGC".to_owned(), 1 << 30)]);
            file.write(chip, chip)
        };
        let project = empty(chip);
        // These make the crate quicker to compile, and change no code that the image holds.
        let flags = ["--peripheral-features", "--descriptions=titles"];
        run(pacsmith!("self-test", input, "-o", &project).args(flags)).succeeded();
        project
    })
}

/// What a run has printed.
struct Report(String);

impl Report {
    /// Asserts that the last line has the counts, and that it counts each line of a failure.
    #[track_caller]
    fn new(text: &str) -> Self {
        let report = Self(text.replace('\r', ""));
        assert_eq!(report.counts()[1], report.failures().len(), "{text}");
        report
    }

    /// Passed, failed and not checked.
    #[track_caller]
    fn counts(&self) -> [usize; 3] {
        let last = self.0.lines().last().unwrap_or_default();
        let numbers = Vec::from_iter(last.split(' ').filter_map(|word| word.parse().ok()));
        let [passed, failed, not_checked] = numbers[..] else { panic!("{}", self.0) };
        assert_eq!(last, format!("{passed} passed, {failed} failed, {not_checked} not checked"));
        [passed, failed, not_checked]
    }

    fn failures(&self) -> Vec<&str> {
        self.0.lines().filter_map(|line| line.strip_prefix("FAILED: ")).collect()
    }

    #[track_caller]
    fn has(&self, text: &str) -> &Self {
        assert!(self.0.contains(text), "no {text:?} in\n{}", self.0);
        self
    }
}

/// Runs an image on QEMU, and asserts that the exit status follows the last line.
#[track_caller]
fn on_qemu(machine: &str, image: &Path) -> Report {
    let ran = run(pacsmith_test_support::qemu(machine, image));
    let report = Report::new(&ran.stderr);
    ran.exited((report.counts()[1] > 0).into());
    report
}
