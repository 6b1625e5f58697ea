//! What a program costs, and what a generated crate does.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

use pacsmith_test_support::{M4, cargo, read, write};
use wait4::Wait4;

use crate::shell::Result;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// User and system time, its children's included.
    pub cpu_seconds: f64,
    /// The peak resident memory of the largest process.
    pub megabytes: f64,
}

/// The median cost of the command that `prepare` gives for each subject. The subjects take turns,
/// so that a slow spell of the machine meets them all.
pub fn compare<T: Copy, const N: usize>(
    runs: usize,
    subjects: [T; N],
    mut prepare: impl FnMut(T) -> Result<Command>,
) -> Result<[Cost; N]> {
    let mut costs = subjects.map(|_| Vec::new());
    for _ in 0..runs {
        for (subject, costs) in subjects.into_iter().zip(&mut costs) {
            costs.push(once(prepare(subject)?)?);
        }
    }
    Ok(costs.map(|costs| median(&costs)))
}

fn median(costs: &[Cost]) -> Cost {
    let middle = |figure: fn(&Cost) -> f64| {
        let mut figures: Vec<f64> = costs.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[costs.len() / 2]
    };
    Cost {
        seconds: middle(|cost| cost.seconds),
        cpu_seconds: middle(|cost| cost.cpu_seconds),
        megabytes: middle(|cost| cost.megabytes),
    }
}

fn once(mut command: Command) -> Result<Cost> {
    let start = Instant::now();
    let started = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let usage = started.map_err(|error| format!("cannot run {command:?}: {error}"))?.wait4()?;
    if !usage.status.success() {
        return Err(format!("{command:?} failed: {}", usage.status).into());
    }
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
    })
}

/// The command that checks a generated crate from scratch.
pub fn check(pac: &Path, features: &[&str]) -> Result<Command> {
    // Otherwise cargo would take it for a stray member of this project's workspace.
    let manifest = pac.join("Cargo.toml");
    write(&manifest, read(&manifest).replace("[workspace]\n", "") + "[workspace]\n");
    let sources = if pac.join("src").exists() { &pac.join("src") } else { pac };
    File::options().write(true).open(sources.join("lib.rs"))?.set_modified(SystemTime::now())?;
    let mut check = cargo(pac);
    check.args(["check", "--target", M4, "--features", &features.join(",")]);
    Ok(check)
}

/// The lines of Rust in a folder. It is read file by file, because Linux counts this process's own
/// peak memory into that of its children.
pub fn lines(folder: &Path) -> f64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    let sources = files.filter(|file| file.path().extension().is_some_and(|it| it == "rs"));
    let count = |file| Some(BufReader::new(File::open(file).ok()?).lines().count());
    sources.filter_map(|file| count(file.into_path())).sum::<usize>() as f64
}
