//! The project's own tasks.

mod bench;
mod corpus;
mod prerequisites;
mod shell;

use std::process::ExitCode;

use pacsmith_test_support::fetch_vendor_svds;
use shell::{Result, cargo, execute};

const USAGE: &str = "\
usage: cargo xtask TASK

  regenerate   fetch NXP's SVD files and regenerate generated-pac/
  test [ARGS]  install or name what is missing, and run every test; ARGS go to `cargo test`
  fetch        only fetch NXP's SVD files, into svd/vendor/
  corpus DIR   generate, compile and check a crate for every SVD under DIR
  bench        measure pacsmith beside svd2rust and svd2pac";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("regenerate", [])) => regenerate(),
        Some(("test", rest)) => test(rest),
        Some(("fetch", [])) => fetch_vendor_svds().map_err(Into::into),
        Some(("corpus", rest)) => corpus::run(rest),
        Some(("bench", rest)) => bench::run(rest),
        _ => Err(USAGE.into()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn regenerate() -> Result {
    fetch_vendor_svds()?;
    execute(cargo().args(["run", "--package", "pacsmith", "--", "generate"]))
}

fn test(arguments: &[String]) -> Result {
    prerequisites::ensure()?;
    fetch_vendor_svds()?;
    execute(cargo().args(["test", "--workspace", "--no-fail-fast"]).args(arguments))
}
