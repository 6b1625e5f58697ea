//! The `debug` and `defmt` features. Their code has a file of its own, which costs nothing unless
//! one of them is on.

use quote::quote;

use super::Options;
use super::part::{Content, Feature, Part};
use crate::plan::Plan;

pub fn part(plan: &Plan, options: &Options) -> Part {
    // One line for each type: prettyplease would fold these macro calls at odd places.
    let mut file = include_str!("../../../templates/debug.rs").to_owned();
    for module in &plan.modules {
        let path = &module.name;
        let gate = options.gate(module) + if options.peripheral_features { "\n" } else { "" };
        file.push('\n');
        for block in &module.blocks {
            file += &format!("{gate}address!({path}, {});\n", block.ident.name);
        }
        for value in &module.values {
            let name = &value.ident.name;
            let getters = value.fields.iter().filter_map(|field| field.getter.as_ref());
            let getters: Vec<&str> = getters.map(|getter| getter.name.as_str()).collect();
            let fields = match getters.is_empty() {
                true => String::new(),
                false => format!(
                    ", \"{name} {{{{ {}: {{}} }}}}\", {}",
                    getters.join(": {}, "),
                    getters.join(", ")
                ),
            };
            file += &format!("{gate}fields!({path}, {name}{fields});\n");
        }
    }
    Part {
        files: vec![("src/debug.rs".to_owned(), Content::Text(file))],
        root: quote!(
            #[cfg(any(feature = "debug", feature = "defmt"))]
            mod debug;
        ),
        features: vec![
            Feature::new(
                "debug",
                "`Debug` for register values, field by field, and for enums.",
                &[],
            ),
            Feature::new("defmt", "`defmt::Format` for the same types as `debug`.", &["dep:defmt"]),
        ],
        dependencies: vec![r#"defmt = { version = "1", optional = true }"#.to_owned()],
        ..Part::default()
    }
}
