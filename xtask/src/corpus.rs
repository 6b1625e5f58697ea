//! `cargo xtask corpus DIR [--minutes N]`: generates, compiles and verifies every SVD in a folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use pacsmith_test_support::{M4, scratch};
use serde_json::Value;

use crate::prerequisites::has_target;
use crate::shell::{Result, cargo, output};

const USAGE: &str = "usage: cargo xtask corpus DIR [--minutes N]";
const POLL: Duration = Duration::from_millis(20);
const SHOWN_LINES: usize = 12;

/// Why a file did not pass.
enum Stop {
    Failed { step: &'static str, said: String },
    OutOfTime,
}

struct Runner {
    pacsmith: PathBuf,
    /// Of this run alone, so that two runs do not overwrite each other's crates.
    folder: PathBuf,
    deadline: Option<Instant>,
    has_arm_target: bool,
}

pub fn run(arguments: &[String]) -> Result {
    let (corpus, limit) = parse(arguments)?;
    let mut files = Vec::new();
    find_svds(&corpus, &mut files).map_err(|error| format!("{}: {error}", corpus.display()))?;
    if files.is_empty() {
        return Err(format!("there is no .svd file under {}", corpus.display()).into());
    }
    files.sort();
    let (pacsmith, has_arm_target) = (build_pacsmith()?, has_target(M4)?);
    let folder = scratch(&format!("corpus/{}", std::process::id()));
    let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
    let runner = Runner { pacsmith, folder, deadline, has_arm_target };

    let (mut passed, mut failed, mut not_run) = (0, 0, 0);
    for (_, svd) in &files {
        let (name, start) = (svd.strip_prefix(&corpus).unwrap_or(svd).display(), Instant::now());
        match runner.check(&std::path::absolute(svd)?) {
            Ok(counts) => {
                passed += 1;
                println!("ok       {name}: {counts} ({:.1} s)", start.elapsed().as_secs_f64());
            }
            Err(Stop::Failed { step, said }) => {
                failed += 1;
                println!("FAILED   {name}: {step}");
                said.lines().take(SHOWN_LINES).for_each(|line| eprintln!("    {line}"));
            }
            Err(Stop::OutOfTime) => {
                not_run += 1;
                println!("not run  {name}: out of time");
            }
        }
    }
    fs::remove_dir_all(&runner.folder)?;
    println!("{passed} passed, {failed} failed, {not_run} not run");
    match (passed, failed) {
        (0, 0) => Err("no file was checked in the time given".into()),
        (_, 0) => Ok(()),
        _ => Err("not every file passed".into()),
    }
}

fn parse(arguments: &[String]) -> Result<(PathBuf, Option<Duration>)> {
    let arguments: Vec<&str> =
        arguments.iter().flat_map(|argument| split_option(argument)).collect();
    let (corpus, minutes) = match arguments[..] {
        [corpus] if !corpus.starts_with('-') => return Ok((corpus.into(), None)),
        [corpus, "--minutes", minutes] | ["--minutes", minutes, corpus] => (corpus, minutes),
        _ => return Err(USAGE.into()),
    };
    let limit =
        minutes.parse().ok().and_then(|it: f64| Duration::try_from_secs_f64(it * 60.0).ok());
    let limit = limit.ok_or_else(|| format!("`{minutes}` is not a number of minutes\n{USAGE}"))?;
    Ok((corpus.into(), Some(limit)))
}

fn split_option(argument: &str) -> impl Iterator<Item = &str> {
    argument.splitn(if argument.starts_with("--") { 2 } else { 1 }, '=')
}

/// Adds each SVD with its size, so that sorting puts the smallest first.
fn find_svds(folder: &Path, files: &mut Vec<(u64, PathBuf)>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let (kind, path) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))?;
        if kind.is_dir() {
            find_svds(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svd")) {
            // A file that cannot be read fails by name when its turn comes.
            files.push((fs::metadata(&path).map_or(0, |it| it.len()), path));
        }
    }
    Ok(())
}

fn build_pacsmith() -> Result<PathBuf> {
    let format = "--message-format=json-render-diagnostics";
    let messages =
        output(cargo().args(["build", "--package", "pacsmith", "--bin", "pacsmith", format]))?;
    let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let program = messages.rfind(|message| message["executable"].is_string());
    Ok(program
        .as_ref()
        .and_then(|it| it["executable"].as_str())
        .ok_or("cargo built no pacsmith")?
        .into())
}

impl Runner {
    /// How many rows of the file's map its compiled crate agreed with.
    fn check(&self, svd: &Path) -> std::result::Result<String, Stop> {
        let (pac, map) = (self.folder.join("pac"), self.folder.join("map.csv"));
        let pacsmith = |command: &str| {
            let mut pacsmith = Command::new(&self.pacsmith);
            // The folder has no pacsmith.toml.
            pacsmith.current_dir(&self.folder).env("CARGO_TARGET_DIR", scratch("target"));
            pacsmith.arg(command).arg(svd);
            pacsmith
        };
        let _ = fs::remove_dir_all(&pac);
        // One name for all keeps the shared target folder from growing with every file.
        self.step(
            "generate",
            pacsmith("generate").arg("-o").arg(&pac).arg("--crate-name=corpus-pac"),
        )?;
        self.step("compile", &mut self.compiler(&pac))?;
        let rows = self.step("map", pacsmith("map").arg("--format=csv"))?;
        fs::write(&map, rows).map_err(|error| failed("map", error))?;
        let report =
            self.step("verify", pacsmith("verify").arg("-o").arg(&pac).arg("--against").arg(&map))?;
        let counts = report.lines().map(str::trim).find(|line| line.contains(" agreed, "));
        Ok(counts.unwrap_or_default().to_owned())
    }

    /// A Cortex-M's crate is built for Arm where that is installed, as the vector table needs.
    fn compiler(&self, pac: &Path) -> Command {
        let mut command = pacsmith_test_support::cargo(pac);
        command.args(["rustc", "--quiet", "--lib", "--features=debug"]);
        if self.has_arm_target && pac.join("device.x").exists() {
            command.args(["--features=rt", "--target", M4]);
        }
        command.args(["--", "-Dwarnings"]);
        command
    }

    /// What the program printed, if it succeeded before the deadline.
    fn step(&self, step: &'static str, command: &mut Command) -> std::result::Result<String, Stop> {
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late() {
            return Err(Stop::OutOfTime);
        }
        // Files, because a full pipe would block the program while this only polls it.
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.folder.join(name));
        let mut finish = || {
            let mut child =
                command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn()?;
            while !is_late() {
                match child.try_wait()? {
                    None => std::thread::sleep(POLL),
                    status => return Ok(status),
                }
            }
            child.kill().and_then(|()| child.wait()).map(|_| None)
        };
        let status = finish().map_err(|error| failed(step, error))?.ok_or(Stop::OutOfTime)?;
        let read = |path| fs::read_to_string(path).map_err(|error| failed(step, error));
        match status.success() {
            true => read(&stdout),
            false => Err(failed(step, read(&stderr)? + &read(&stdout)?)),
        }
    }
}

fn failed(step: &'static str, said: impl ToString) -> Stop {
    Stop::Failed { step, said: said.to_string() }
}
