//! What a program costs.

use std::process::{Command, Stdio};
use std::time::Instant;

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
    let usage = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    if !usage.status.success() {
        return Err(format!("{command:?} failed: {}", usage.status).into());
    }
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
    })
}
