//! `cargo xtask test`: builds the test programs, and runs several at a time.
//!
//! `cargo test` runs them one after another. Many of their tests wait for the lock on the scratch
//! crates' one target directory, so that leaves cores idle.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;

use pacsmith_test_support::{fetch_vendor_svds, scratch};
use serde_json::Value;
use wait4::Wait4;

use crate::prerequisites::{self, Options};
use crate::shell::{Result, cargo, execute};

/// These do much that cannot overlap, so a late start would leave them running alone at the end.
const STARTED_FIRST: [&str; 6] = ["startup", "s32k3", "verify", "install", "hal", "cortex_m"];

/// A program that cargo built.
pub struct Program {
    pub name: String,
    pub path: PathBuf,
    pub is_test: bool,
    package: PathBuf,
}

pub fn run(arguments: &[String]) -> Result {
    let (options, for_cargo) = parse(arguments);
    prerequisites::ensure_for_tests(options)?;
    fetch_vendor_svds()?;
    let lacks = |variable: &str| std::env::var_os(variable).is_none();
    // `freeze` is ignored too, because it writes fixtures.
    let mut for_tests = vec!["--include-ignored", "--skip=freeze::"];
    for_tests.extend((!options.with_large_tools).then_some("--skip=renode::"));
    for_tests.extend(lacks("PACSMITH_HAL_NXP").then_some("--skip=nxps_headers"));
    for_tests.extend(lacks("PACSMITH_SVD_SCHEMA").then_some("--skip=outside_tools"));
    let for_tests = &for_tests;
    if !for_cargo.is_empty() {
        let separator = (!for_cargo.contains(&"--")).then_some("--");
        return execute(cargo_test().args(for_cargo).args(separator).args(for_tests));
    }

    let mut jobs = Vec::new();
    for Program { name, path, package, .. } in build()?.into_iter().filter(|it| it.is_test) {
        let mut command = Command::new(path);
        command.args(for_tests).current_dir(&package).env("CARGO_MANIFEST_DIR", package);
        jobs.push((name, command));
    }
    let mut doctests = cargo_test();
    doctests.arg("--doc");
    jobs.push(("doctests".to_owned(), doctests));
    let rank = |name: &str| STARTED_FIRST.iter().position(|it| *it == name).unwrap_or(usize::MAX);
    jobs.sort_by_key(|(name, _)| (rank(name), name.clone()));

    let failed = run_side_by_side(jobs)?;
    if !failed.is_empty() {
        return Err(format!("Tests failed in: {}", failed.join(", ")).into());
    }
    println!("All tests passed.");
    Ok(())
}

/// The test programs, and pacsmith as they run it. `cargo build` would give some libraries other
/// features, and so compile pacsmith a second time.
pub fn build() -> Result<Vec<Program>> {
    let arguments = ["--no-run", "--message-format=json-render-diagnostics"];
    let built = cargo_test().args(arguments).stderr(Stdio::inherit()).output()?;
    if !built.status.success() {
        return Err("the tests do not build".into());
    }
    let program = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some(Program {
            name: message["target"]["name"].as_str()?.to_owned(),
            path: message["executable"].as_str()?.into(),
            is_test: message["profile"]["test"] == true,
            package: Path::new(message["manifest_path"].as_str()?).parent()?.to_owned(),
        })
    };
    Ok(String::from_utf8_lossy(&built.stdout).lines().filter_map(program).collect())
}

fn cargo_test() -> Command {
    let mut command = cargo();
    command.args(["test", "--workspace", "--no-fail-fast"]);
    command
}

/// The task's own options, and the arguments that are left for `cargo test`.
fn parse(arguments: &[String]) -> (Options, Vec<&str>) {
    let (mut options, mut for_cargo) = (Options::default(), Vec::new());
    for argument in arguments {
        match argument.as_str() {
            "--all" => options.with_large_tools = true,
            "--no-install" => options.only_list = true,
            other => for_cargo.push(other),
        }
    }
    (options, for_cargo)
}

/// Starts the jobs in their order, and gives the names of those that failed.
fn run_side_by_side(jobs: Vec<(String, Command)>) -> Result<Vec<String>> {
    let (waiting, failed) = (Mutex::new(jobs.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no thread panics").next();
    let work = || {
        while let Some((name, command)) = next() {
            if let Err(error) = run_and_print(&name, command) {
                eprintln!("{name}: {error}");
                failed.lock().expect("no thread panics").push(name);
            }
        }
    };
    // Twice as many as there are cores, since half are usually waiting.
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..2 * cores).for_each(|_| drop(scope.spawn(work))));
    Ok(failed.into_inner()?)
}

/// Prints a job's output in one piece, once it has ended.
fn run_and_print(name: &str, mut command: Command) -> Result {
    let path = scratch("logs").join(format!("{name}.log"));
    let log = File::create(&path)?;
    let ended = command.stdout(log.try_clone()?).stderr(log).spawn()?.wait4()?;
    let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    println!("== {name} ({seconds:.0} s of CPU)\n{}", String::from_utf8_lossy(&fs::read(path)?));
    if ended.status.success() { Ok(()) } else { Err(ended.status.to_string().into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_task_s_own_options_do_not_reach_cargo() {
        let arguments = ["--test", "mock", "--all", "--", "--nocapture"].map(String::from);
        let (options, for_cargo) = parse(&arguments);
        assert!(options.with_large_tools && !options.only_list);
        assert_eq!(for_cargo, ["--test", "mock", "--", "--nocapture"]);
        assert!(parse(&["--no-install".into()]).0.only_list);
    }

    #[test]
    fn every_job_that_fails_or_cannot_start_is_named() {
        let job = |name: &str, program: &str, argument: &str| {
            let mut command = Command::new(program);
            command.arg(argument);
            (name.to_owned(), command)
        };
        let mut failed = run_side_by_side(vec![
            job("fails", "rustc", "--no-such-option"),
            job("passes", "rustc", "--version"),
            job("is-absent", "no-such-program", "--version"),
        ])
        .unwrap();
        failed.sort();
        assert_eq!(failed, ["fails", "is-absent"]);
    }
}
