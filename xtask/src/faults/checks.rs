//! Runs `verify` and the self-test on a chip's crate with faults in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pacsmith_test_support::{Package, S32K3_CHIPS, root, scratch, vendor_svd};
use serde_json::Value;

use super::fault::{Fault, Kind, edited};
use super::findings::{self, Finding};
use super::sites::Crate;
use crate::shell::{Result, output};

/// Enough for the self-test to read all of any chip's RAM.
const INSTRUCTIONS: &str = "20000000";

const NO_PERIPHERALS: &str = "[[fix]]\nperipheral = '*'\nreason = 'Only the core'\nremove = true\n";
/// A table needs a row, and both chips have an interrupt of this number.
const ONE_INTERRUPT: &str = "kind,peripheral,register,field,value\nirq,,,any,4\n";

/// Which of a project's crates is verified.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// The chip without its peripherals, which has the same `nvic` and `scb`. Few of their faults can
    /// share a build, and this one takes a fraction of the time.
    Core,
}

/// How a run of a check ended.
pub enum Run {
    Reported(Vec<Finding>),
    /// The compiler or the linker refuses the crate.
    DoesNotBuild,
}

/// A self-test project, whose crate serves both checks.
pub struct Project {
    pub chip: &'static str,
    pub source: Crate,
    pacsmith: PathBuf,
    emulator: PathBuf,
    folder: PathBuf,
}

impl Project {
    pub fn new(chip: &'static str, pacsmith: &Path) -> Result<Self> {
        let folder = scratch("faults").join(chip);
        let _ = fs::remove_dir_all(&folder);
        let emulator = Package::at(root().join("tests/emulator")).build(&[]);
        let (source, pacsmith) = (Crate::default(), pacsmith.to_owned());
        let mut this = Self { chip, source, pacsmith, emulator, folder };
        fs::create_dir_all(&this.folder)?;
        // Only start-up's part of the self-test is needed, and it builds faster without the registers.
        output(this.pacsmith("self-test").args(["--skip=*", "-o"]).arg(&this.folder))?;
        this.source = Crate::read(&this.folder.join("pac"));
        fs::write(this.folder.join("core.toml"), NO_PERIPHERALS)?;
        fs::write(this.folder.join("core.csv"), ONE_INTERRUPT)?;
        output(this.pacsmith("generate").args(["--fix=core.toml", "-o", "core"]))?;
        for file in ["src/nvic.rs", "src/scb.rs"] {
            if fs::read_to_string(this.folder.join("core").join(file))? != this.source.files[file] {
                return Err(format!("{file} is another without the peripherals").into());
            }
        }
        Ok(this)
    }

    fn pacsmith(&self, command: &str) -> Command {
        let mut pacsmith = Command::new(&self.pacsmith);
        pacsmith.current_dir(&self.folder).env("CARGO_TARGET_DIR", scratch("faults/target"));
        match S32K3_CHIPS.contains(&self.chip) {
            true => pacsmith.args([command, "--chip", self.chip]),
            false => pacsmith.arg(command).arg(vendor_svd(self.chip)),
        };
        pacsmith
    }

    /// Runs the check that is for these faults.
    pub fn check(&self, faults: &[Fault]) -> Result<Run> {
        let are_all = |kind| faults.iter().all(|it| it.site.kind == kind);
        match (are_all(Kind::StartUp), are_all(Kind::Nvic)) {
            (true, _) => self.self_test(faults),
            (_, true) => self.verify(faults, Part::Core),
            _ => self.verify(faults, Part::Whole),
        }
    }

    fn planted(&self, file: &str, faults: &[Fault]) -> String {
        let own = faults.iter().filter(|it| it.site.file == file);
        edited(&self.source.files[file], own.flat_map(|it| &it.edits))
    }

    /// `verify` looks at no digest, so it cannot tell that a file was edited.
    pub fn verify(&self, faults: &[Fault], part: Part) -> Result<Run> {
        let (name, flags): (_, &[_]) = match part {
            Part::Whole => ("pac", &[]),
            Part::Core => ("core", &["--fix=core.toml", "--against=core.csv"]),
        };
        let pac = self.folder.join(name);
        let files = BTreeSet::from_iter(faults.iter().map(|it| &it.site.file));
        files.iter().try_for_each(|file| fs::write(pac.join(file), self.planted(file, faults)))?;
        let ran =
            self.pacsmith("verify").args(["--format=json", "-o", name]).args(flags).output()?;
        files.iter().try_for_each(|file| fs::write(pac.join(file), &self.source.files[*file]))?;
        let said = String::from_utf8_lossy(&ran.stderr);
        match ran.status.code() {
            Some(0 | 1) => {
                Ok(Run::Reported(findings::of_verify(&serde_json::from_slice(&ran.stdout)?)))
            }
            _ if said.contains("the crate does not compile") => Ok(Run::DoesNotBuild),
            _ => Err(format!("verify failed: {said}").into()),
        }
    }

    /// Runs it in Unicorn, which has the chip's own memory map.
    pub fn self_test(&self, faults: &[Fault]) -> Result<Run> {
        // The linker takes the script beside the manifest before the crate's, which spares a build of the crate.
        fs::write(self.folder.join("startup.x"), self.planted("startup.x", faults))?;
        let main = self.folder.join("src/main.rs");
        fs::write(&main, fs::read(&main)?)?;
        let mut build = Package::at(self.folder.clone()).cargo();
        build.args(["build", "--release", "--message-format=json"]);
        build
            .env("CARGO_TARGET_DIR", scratch(&format!("faults/target-{}", self.chip)))
            .env("CARGO_INCREMENTAL", "1");
        let messages = match output(&mut build) {
            Err(error) if error.to_string().contains("linking with") => {
                return Ok(Run::DoesNotBuild);
            }
            messages => messages?,
        };
        let image = messages.lines().rev().find_map(|line| {
            Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.to_owned())
        });
        let mut boot = Command::new(&self.emulator);
        boot.args([
            "boot",
            self.chip,
            &image.ok_or("cargo built no image")?,
            "--limit",
            INSTRUCTIONS,
        ]);
        let report: Value = serde_json::from_str(&output(&mut boot)?)?;
        let printed = report["output"].as_str().unwrap_or_default();
        if faults.is_empty() && !printed.contains("ok: start-up has filled") {
            return Err(format!("the self-test does not run: {}\n{printed}", report["end"]).into());
        }
        Ok(Run::Reported(findings::of_self_test(printed)))
    }
}
