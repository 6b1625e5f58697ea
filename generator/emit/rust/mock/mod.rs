//! The mock chip: its runtime from the templates, and tables that describe this device.

mod fields;
mod tables;

use quote::quote;

use super::part::{Content, Feature, Part};
use crate::model::WatchdogKind;
use crate::plan::Plan;

macro_rules! template {
    ($path:literal) => {
        template!($path as $path)
    };
    ($source:literal as $path:literal) => {
        ($path, include_str!(concat!("../../../../templates/mock/", $source)).to_owned())
    };
}

pub fn part(plan: &Plan) -> Part {
    let mut files = vec![
        template!("mod.rs"),
        template!("bus.rs"),
        template!("map.rs"),
        template!("memory.rs"),
        template!("trace.rs"),
        ("gates.rs", super::gates::mock_file(plan)),
        ("tables.rs", tables::file(plan)),
        ("fields.rs", fields::file(plan)),
    ];
    if plan.device.cpu.architecture().is_some() {
        files.extend([template!("processor/mod.rs"), template!("processor/layout.rs")]);
    } else {
        files.push(template!("no_processor.rs" as "processor.rs"));
    }
    files.push(
        match plan
            .device
            .cpu
            .architecture()
            .and(plan.device.boot.watchdog.as_ref())
            .map(|it| it.kind)
        {
            Some(WatchdogKind::TimedUnlock) => template!("watchdog.rs"),
            _ => template!("no_watchdog.rs" as "watchdog.rs"),
        },
    );
    let place = |(path, text)| (format!("src/mock/{path}"), Content::Text(text));
    Part {
        files: files.into_iter().map(place).collect(),
        root: quote! {
            #[cfg(all(feature = "mock", not(target_os = "none")))]
            extern crate std;
            #[cfg(all(feature = "mock", not(target_os = "none")))]
            pub mod mock;
            #[cfg(all(feature = "mock", target_os = "none"))]
            mod mock {
                compile_error!(
                    "the `mock` feature is for tests on the host, and cannot be built for a bare-metal target: enable it only under [dev-dependencies]"
                );
            }
        },
        features: vec![Feature::new(
            "mock",
            "A model of the chip in place of the hardware, for tests on the host.",
            &["debug"],
        )],
        ..Part::default()
    }
}

/// Joins items with spaces into indented lines of at most 100 columns, where the items allow.
fn fill(items: impl IntoIterator<Item = String>) -> String {
    const WIDTH: usize = 100;
    let (mut text, mut line_start) = ("   ".to_owned(), 0);
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 && text.len() - line_start + 1 + item.len() > WIDTH {
            line_start = text.len() + 1;
            text += "\n       ";
        }
        text.extend([" ", &item]);
    }
    text + "\n"
}
