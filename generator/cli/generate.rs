//! `pacsmith generate`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;

use super::input::CrateInput;
use super::progress;
use crate::config::Config;
use crate::diagnostic::{Finding, Level, Result};
use crate::generate::generate;
use crate::lint;
use crate::load::{Loaded, load};
use crate::output::{self, Written};
use crate::report::{self, Format, Outcome};
use crate::text::count;
use crate::timings::Timings;

/// How many warnings are printed one by one. More than that are only counted.
const MOST_WARNINGS: usize = 3;
const MOST_URGENT: usize = 10;
const SLOWEST_PERIPHERALS: usize = 5;

const EXAMPLES: &str = "\
Examples:
  pacsmith generate S32K144.svd -o s32k144-pac
  pacsmith generate                       # as pacsmith.toml says
  pacsmith generate NXP.S32K3.pack --device S32K344 --fix board.toml";

/// Write a complete crate
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Overwrite files that pacsmith did not write
    #[arg(long)]
    force: bool,
    /// Report the time of each phase and of the slowest peripherals
    #[arg(long)]
    timings: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: CrateInput,
}

pub fn run(args: Args) -> Result<Outcome> {
    let config = args.input.config()?;
    let mut timings = progress::timings();
    let mut loaded = load(&config, &mut timings)?;
    let generated = generate(&mut loaded, &config, &mut timings)?;
    let (name, folder) = (&generated.name, &generated.folder);
    let written =
        timings.measure("write", || output::write(folder, &generated.files, args.force))?;
    progress::end();

    let warnings = report_findings(&loaded, &config);
    let Written { written, unchanged, removed, saved } = written;
    if let Some((paths, copies)) = &saved {
        let text = format!(
            "replaced what pacsmith had not written in {}; copies are in {}",
            paths.join(", "),
            copies.display()
        );
        report::message(Level::Warning, &text);
    }
    timings.peripherals.sort_by_key(|(_, time)| Reverse(*time));
    timings.peripherals.truncate(SLOWEST_PERIPHERALS);
    match args.format {
        Format::Text => {
            let folder = crate::text::one_line(&folder.to_string_lossy());
            report::print(&format!(
                "Generated {name} in {folder}: {} written, {unchanged} unchanged, {removed} removed\n{}",
                count(written, "file"),
                if args.timings { timings_text(&timings) } else { String::new() },
            ))?;
        }
        Format::Json => {
            let mut body = json!({
                "crate": name,
                "output": folder.to_string_lossy(),
                "written": written,
                "unchanged": unchanged,
                "removed": removed,
                "warnings": warnings,
            });
            if args.timings {
                body["timings"] = timings_json(&timings);
            }
            report::print_json("generate", &body)?;
        }
    }
    // The system frees the model faster than dropping it piece by piece would.
    std::mem::forget(loaded);
    Ok(Outcome::Clean)
}

/// Prints what the user must act on, and one line for all the rest. Returns the number of warnings.
pub fn report_findings(loaded: &Loaded, config: &Config) -> usize {
    // Of lint's own rules, this is the one that makes the generated code do harm.
    let mut unmarked = Vec::new();
    lint::find_unmarked_flags(&loaded.device, &mut unmarked);
    let is_urgent = |f: &&Finding| f.level == Level::Note || f.rule.starts_with("core-");
    let is_open = |finding: &&Finding| !config.lint.allows(finding.rule);
    let findings = loaded.findings.iter().filter(is_open);
    let (mut shown, mut counted): (Vec<_>, Vec<_>) = findings.partition(is_urgent);
    // Notes say how to get more out of the file, so they come first and are never cut off.
    shown.sort_by_key(|finding| finding.level);
    counted.extend(shown.split_off(shown.len().min(MOST_URGENT)));
    if counted.len() <= MOST_WARNINGS {
        shown.append(&mut counted);
    }
    // These come by the hundred, and must not crowd the others out.
    counted.extend(unmarked.iter().filter(is_open));
    for finding in shown {
        report::message(finding.level, &finding.describe(&loaded.path));
    }
    if !counted.is_empty() {
        let rules: BTreeSet<&str> = counted.iter().map(|finding| finding.rule).collect();
        let text = format!(
            "{} in {} ({}); `pacsmith lint` shows them",
            count(counted.len(), "problem"),
            loaded.path.display(),
            Vec::from_iter(rules).join(", "),
        );
        report::message(Level::Warning, &text);
    }
    loaded.findings.iter().chain(&unmarked).filter(|finding| finding.level > Level::Note).count()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn total(timings: &Timings) -> Duration {
    timings.phases.iter().map(|(_, time)| *time).sum()
}

fn timings_text(timings: &Timings) -> String {
    let row = |name: &str, time| format!("  {name:<16}{:>9.1} ms\n", milliseconds(time));
    let phases: String = timings.phases.iter().map(|(name, time)| row(name, *time)).collect();
    let slowest: String = timings.peripherals.iter().map(|(name, time)| row(name, *time)).collect();
    let total = row("total", total(timings));
    format!("\nPhases\n{phases}{total}\nSlowest peripherals (emit and format)\n{slowest}")
}

fn timings_json(timings: &Timings) -> serde_json::Value {
    let row = |name: &str, time| json!({ "name": name, "milliseconds": milliseconds(time) });
    json!({
        "phases": Vec::from_iter(timings.phases.iter().map(|(name, time)| row(name, *time))),
        "total_milliseconds": milliseconds(total(timings)),
        "slowest_peripherals": Vec::from_iter(timings.peripherals.iter().map(|(name, time)| row(name, *time))),
    })
}
