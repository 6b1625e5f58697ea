//! From the plan to the crate's files, in memory.

mod block;
mod boot;
mod c_handlers;
mod cortex_m;
mod debug;
mod docs;
mod enums;
mod field;
mod gates;
mod interrupt;
mod mock;
mod package;
mod part;
mod peripheral;
mod root;
mod syntax;
mod tokens;
mod value;

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::base::Files;
use crate::base::diagnostic::Result;
use crate::base::timings::Timings;
use crate::plan::{Module, Options, Plan};
use part::{Content, Part};

impl Options {
    /// The attribute that puts an item behind its module's feature, if there are such features.
    fn gate(&self, module: &Module) -> proc_macro2::TokenStream {
        let feature = self.peripheral_features.then_some(&module.name).into_iter();
        quote::quote!(#(#[cfg(feature = #feature)])*)
    }
}

/// Some files, and the time that they took.
struct Batch {
    files: Vec<(String, String)>,
    emitting: Duration,
    formatting: Duration,
}

// Token streams cannot cross threads, so each batch is formatted where it is emitted.
impl Batch {
    fn shared(plan: &Plan, options: &Options) -> Result<Self> {
        let start = Instant::now();
        let contents = shared_files(plan, options);
        let emitting = start.elapsed();
        let render = |(path, content): (String, Content)| {
            let text = syntax::render(&path, content)?;
            Ok((path, text))
        };
        let files = contents.into_iter().map(render).collect::<Result<_>>()?;
        Ok(Self { files, emitting, formatting: start.elapsed() - emitting })
    }

    fn peripheral(module: &Module, options: &Options) -> Result<Self> {
        let (start, path) = (Instant::now(), format!("src/{}.rs", module.name));
        let (mut code, mut formatting) = (String::new(), Duration::ZERO);
        for piece in peripheral::pieces(module, options) {
            let start = Instant::now();
            code += &syntax::format(&path, piece)?;
            formatting += start.elapsed();
        }
        let files = vec![(path, syntax::rust_file(&code))];
        Ok(Self { files, emitting: start.elapsed().saturating_sub(formatting), formatting })
    }
}

pub fn emit(plan: &Plan, options: &Options, timings: &mut Timings) -> Result<Files> {
    let start = Instant::now();
    let module = |module| Batch::peripheral(module, options);
    let (shared, modules) = rayon::join(
        || Batch::shared(plan, options),
        || plan.modules.par_iter().with_max_len(1).map(module).collect::<Result<Vec<_>>>(),
    );
    let mut batches = modules?;
    for (module, batch) in plan.modules.iter().zip(&batches) {
        timings.peripherals.push((module.name.clone(), batch.emitting + batch.formatting));
    }
    batches.push(shared?);

    // The two phases overlap across threads, so the wall-clock time is split as their work was.
    let emitting: Duration = batches.iter().map(|batch| batch.emitting).sum();
    let formatting: Duration = batches.iter().map(|batch| batch.formatting).sum();
    let elapsed = start.elapsed();
    let share = emitting.as_secs_f64() / (emitting + formatting).as_secs_f64().max(1e-9);
    timings.add("emit", elapsed.mul_f64(share));
    timings.add("format", elapsed.mul_f64(1.0 - share));
    Ok(batches.into_iter().flat_map(|batch| batch.files).collect())
}

/// Every file but the peripherals' own.
fn shared_files(plan: &Plan, options: &Options) -> Vec<(String, Content)> {
    let mut whole = Part::default();
    for part in [
        root::runtime(),
        interrupt::part(plan, options),
        tokens::part(plan, options),
        cortex_m::part(plan),
        boot::part(plan),
        gates::part(plan),
        mock::part(plan),
        debug::part(plan, options),
        root::peripherals(plan, options),
    ] {
        whole.add(part);
    }
    let mut files = package::files(plan, options, &whole);
    files.push(root::file(plan, options, &whole));
    files.extend(whole.files);
    files
}
