//! Builds and runs a program against a crate's own source, to learn what its code does.

mod cache;
mod calls;
mod compile;
mod observed;

use std::collections::BTreeMap;
use std::path::Path;

pub use observed::{Call, Observed, Seen, Type};

use crate::base::diagnostic::{Error, Result};
use crate::base::files::files_under;
use crate::plan::{Package, Plan, Route};
use cache::Cache;

/// Everything that decides what the probe prints, but for the compiler.
struct Sources {
    /// By their path in the folder in which they are built.
    files: BTreeMap<String, Vec<u8>>,
    /// The arguments of `--cfg`.
    conditions: Vec<String>,
}

macro_rules! templates {
    ($($name:literal => $path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../../../templates/probe/", $name)))),*]
    };
}

const TEMPLATES: [(&str, &str); 8] = templates![
    "access.rs" => "pac/src/access.rs",
    "cortex_m.rs" => "cortex_m.rs",
    "bus.rs" => "probe/bus.rs",
    "fields.rs" => "probe/fields.rs",
    "interrupts.rs" => "probe/interrupts.rs",
    "main.rs" => "probe/main.rs",
    "processor.rs" => "probe/processor.rs",
    "registers.rs" => "probe/registers.rs",
];

/// Observes the package's crate, which is only read. The plan gives the names to call.
pub fn observe(plan: &Plan, routes: &[Route], package: &Package) -> Result<Observed> {
    let (mut sources, folder) = (sources(plan, routes, &package.folder)?, &package.folder);
    // The user's own modules may need libraries, and hold nothing to verify.
    sources
        .files
        .retain(|path, _| !path.strip_prefix("pac/").is_some_and(|it| package.is_own_source(it)));
    sources
        .files
        .extend(package.modules.iter().map(|name| (format!("pac/src/{name}.rs"), Vec::new())));
    let cache = Cache::new(&sources, &compile::compiler_version()?);
    if let Some(observed) = cache.read().and_then(|output| Observed::parse(&output).ok()) {
        return Ok(observed);
    }
    let output = compile::build_and_run(&sources, cache.workplace()?.path(), folder)?;
    let observed = Observed::parse(&output)?;
    cache.write(&output);
    Ok(observed)
}

fn sources(plan: &Plan, routes: &[Route], folder: &Path) -> Result<Sources> {
    if !folder.join("src/lib.rs").is_file() {
        return Err(Error::new("there is no generated crate here: src/lib.rs is missing")
            .in_file(folder)
            .help("run `pacsmith generate` first, or name the crate's folder with `-o DIR`"));
    }
    let mut files = BTreeMap::new();
    for (name, path) in files_under(folder, "src")?.iter().filter(|(_, path)| path.is_file()) {
        let bytes = std::fs::read(path).map_err(|error| Error::io("read", path, error))?;
        files.insert(format!("pac/{name}"), bytes);
    }
    let mut take = |file: &str| {
        files.remove(&format!("pac/{file}")).ok_or_else(|| {
            Error::new(format!("the crate has no {file}")).in_file(folder).help(compile::REMEDY)
        })
    };
    let own_access = take("src/access.rs")?;
    let mut calls = calls::source(plan);
    if plan.device.cpu.architecture().is_some() {
        const VECTORS: &str = "src/nvic/vectors.rs";
        calls += &calls::vector_table(plan, &String::from_utf8_lossy(&take(VECTORS)?))
            .map_err(|error| error.in_file(&folder.join(VECTORS)).help(compile::REMEDY))?;
    }
    let routes: String = routes.iter().flat_map(|route| [&route.expression, "\n"]).collect();
    files.extend(TEMPLATES.map(|(path, text)| (path.to_owned(), text.into())));
    files.insert("pac/src/own_access.rs".to_owned(), own_access);
    files.insert("probe/calls.rs".to_owned(), calls.into());
    files.insert("probe/routes.txt".to_owned(), routes.into());
    Ok(Sources { files, conditions: calls::conditions(plan) })
}
