//! `cargo xtask faults`: plants faults in generated crates, and counts those that `verify` or the
//! self-test finds. docs/safety.md has the method and the result.

mod checks;
mod fault;
mod findings;
mod sites;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::optimised::build_pacsmith;
use crate::prerequisites::{self, Options};
use crate::shell::Result;
use checks::{Part, Project, Run};
use fault::{Fault, Kind, Site, builds};

const USAGE: &str = "usage: cargo xtask faults [--seed N] [--count N] [--pacsmith PROGRAM]";
const CHIPS: [&str; 2] = ["S32K144", "S32K344"];
/// The least share that must be found, in per cent.
const TARGET: usize = 95;

type Tallies = BTreeMap<Kind, Tally>;

#[derive(Default)]
struct Tally {
    sites: usize,
    planted: usize,
    found: usize,
    /// Those that only stopped the crate from building. Others were drawn in their place.
    redrawn: usize,
}

pub fn run(arguments: &[String]) -> Result {
    let (mut seed, mut count, mut pacsmith) = (1, 200, None);
    for pair in arguments.chunks(2) {
        match pair {
            [flag, value] if flag == "--seed" => seed = value.parse().map_err(|_| USAGE)?,
            [flag, value] if flag == "--count" => count = value.parse().map_err(|_| USAGE)?,
            [flag, value] if flag == "--pacsmith" => pacsmith = Some(std::path::absolute(value)?),
            _ => return Err(USAGE.into()),
        }
    }
    prerequisites::ensure_for_tests(Options { with_large_tools: false, only_list: false })?;
    let pacsmith: PathBuf = pacsmith.map_or_else(build_pacsmith, Ok)?;
    let (pacsmith, mut random) = (&pacsmith, fastrand::Rng::with_seed(seed));
    let results = std::thread::scope(|scope| {
        let threads = std::array::from_fn::<_, { CHIPS.len() }, _>(|at| {
            // The kinds take turns, and each kind's faults go to the chips in turn.
            let kinds = Kind::ALL.len();
            let turns = (0..count).filter(|n| (n / kinds + n % kinds) % CHIPS.len() == at);
            let (wanted, random) = (turns.map(|n| Kind::ALL[n % kinds].0).collect(), random.fork());
            let work = move || plant(&control(CHIPS[at], pacsmith)?, wanted, random);
            scope.spawn(move || work().map_err(|error| error.to_string()))
        });
        threads.map(|thread| thread.join().expect("it does not panic"))
    });
    report(seed, &results.into_iter().collect::<std::result::Result<Vec<_>, _>>()?)
}

/// A chip's project, in which neither check finds anything.
fn control(chip: &'static str, pacsmith: &Path) -> Result<Project> {
    let project = Project::new(chip, pacsmith)?;
    for run in [
        project.verify(&[], Part::Core)?,
        project.verify(&[], Part::Whole)?,
        project.self_test(&[])?,
    ] {
        match run {
            Run::Reported(findings) if findings.is_empty() => {}
            Run::Reported(findings) => return Err(format!("with no fault: {findings:#?}").into()),
            Run::DoesNotBuild => return Err("the crate does not build with no fault in it".into()),
        }
    }
    println!("{}: nothing is found where nothing is planted", project.chip);
    Ok(project)
}

/// Plants one fault for each of `wanted`, each at a site of its own.
fn plant(project: &Project, mut wanted: Vec<Kind>, mut random: fastrand::Rng) -> Result<Tallies> {
    let mut tallies = Tallies::new();
    let (source, mut sites) = (&project.source, BTreeMap::<Kind, Vec<Site>>::new());
    for site in &source.sites {
        sites.entry(site.kind).or_default().push(site.clone());
        tallies.entry(site.kind).or_default().sites += 1;
    }
    while !wanted.is_empty() {
        let draw = |kind| {
            let left = sites.get_mut(&kind).filter(|left| !left.is_empty());
            let left = left.ok_or("there are more faults than sites; lower `--count`")?;
            let site = left.swap_remove(random.u64(..left.len() as u64) as usize);
            let text = &source.files[&site.file];
            Ok(Fault::draw(site, text, &mut random))
        };
        let faults = wanted.drain(..).map(draw).collect::<Result<Vec<_>>>()?;
        let (tables, code) = faults.into_iter().partition(|it| it.site.kind == Kind::StartUp);
        let mut pending = Vec::from_iter([tables, code].into_iter().flat_map(builds));
        while let Some(mut build) = pending.pop() {
            let run = project.check(&build)?;
            if matches!(run, Run::DoesNotBuild) && build.len() > 1 {
                pending.extend([build.split_off(build.len() / 2), build]);
                continue;
            }
            for Fault { site, description, .. } in build {
                let tally = tallies.entry(site.kind).or_default();
                let Run::Reported(findings) = &run else {
                    println!("redrawn  {} {description}", project.chip);
                    tally.redrawn += 1;
                    wanted.push(site.kind);
                    continue;
                };
                let finding = findings.iter().find(|it| it.names(&site.name, &source.handles));
                match finding {
                    Some(it) => {
                        println!("found    {} {description}, by {}", project.chip, it.source)
                    }
                    None => println!("MISSED   {} {description}", project.chip),
                }
                tally.planted += 1;
                tally.found += usize::from(finding.is_some());
            }
        }
    }
    Ok(tallies)
}

fn report(seed: u64, chips: &[Tallies]) -> Result {
    println!("\n| Kind | Sites | Planted | Found | Redrawn |\n|---|--:|--:|--:|--:|");
    let sums = |all: Vec<&Tally>| {
        let each = all.iter().map(|it| [it.sites, it.planted, it.found, it.redrawn]);
        each.fold([0; 4], |sums, own| std::array::from_fn(|at| sums[at] + own[at]))
    };
    for (kind, name) in Kind::ALL {
        let own = chips.iter().filter_map(|it| it.get(&kind));
        let [sites, planted, found, redrawn] = sums(own.collect());
        println!("| {name} | {sites} | {planted} | {found} | {redrawn} |");
    }
    let [_, planted, found, _] = sums(chips.iter().flat_map(|it| it.values()).collect());
    println!("\n{found} of {planted} faults were found, with the seed {seed}");
    match 100 * found >= TARGET * planted {
        true => Ok(()),
        false => Err(format!("that is less than {TARGET}%").into()),
    }
}
