//! An optimised build of pacsmith, for the tasks that run it on many whole chips.
//!
//! It is no profile, since it shares the libraries with the dev profile, which stays quick to edit.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::shell::{Result, cargo, output};

/// Level 2 would take longer to build than it saves.
const SETTINGS: [&str; 4] = ["opt-level=1", "codegen-units=2", "debug=false", "incremental=false"];

pub fn optimised(subcommand: &str) -> Command {
    with_settings(subcommand, &SETTINGS)
}

/// A subcommand of cargo, with settings that change the dev profile for pacsmith alone.
pub fn with_settings(subcommand: &str, settings: &[&str]) -> Command {
    let mut command = cargo();
    let options = settings.iter().map(|it| format!("--config=profile.dev.package.pacsmith.{it}"));
    command.arg(subcommand).args(options);
    command
}

pub fn build_pacsmith() -> Result<PathBuf> {
    // There are no examples. Asking for them gives the libraries the features that the tests add.
    build("build", &["--bin=pacsmith", "--examples"], "pacsmith")
}

/// The program of the integration tests, and the pacsmith that it runs.
pub fn build_suite() -> Result<PathBuf> {
    // The tests' own code is not worth optimising, and only this subcommand can leave it out.
    let for_rustc = ["-Copt-level=0", "-Cdebug-assertions=off", "-Ccodegen-units=16"];
    build("rustc", &[&["--test=suite", "--"], &for_rustc[..]].concat(), "suite")
}

fn build(subcommand: &str, arguments: &[&str], name: &str) -> Result<PathBuf> {
    let mut cargo = optimised(subcommand);
    cargo.arg("--message-format=json-render-diagnostics").args(arguments).stderr(Stdio::inherit());
    // The compiler has said why, and the rest of what cargo prints is JSON.
    let messages = output(&mut cargo).map_err(|_| format!("cargo cannot build {name}"))?;
    let program = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        let path = message["executable"].as_str()?;
        (message["target"]["name"] == name).then(|| path.into())
    };
    Ok(messages.lines().find_map(program).ok_or_else(|| format!("cargo built no {name}"))?)
}
