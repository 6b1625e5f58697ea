//! The `pins` feature.

use foldhash::HashMap;
use quote::quote;

use super::Options;
use super::part::{Content, Feature, Part};
use crate::model::{PinFunction, Wiring};
use crate::plan::{Plan, names};

const NAME: &str = "pins";

pub fn part(plan: &Plan, options: &Options) -> Part {
    let Wiring { packages, pin_functions, .. } = &plan.device.wiring;
    if pin_functions.is_empty()
        || plan.has_module(NAME)
        || options.package.modules.iter().any(|it| it == NAME)
    {
        return Part::default();
    }
    let packages =
        Vec::from_iter(packages.iter().map(|it| (it, names::type_name(&names::stem(it)))));
    let owners = HashMap::<_, _>::from_iter(plan.modules.iter().flat_map(|module| {
        module.instances.iter().map(|it| (&it.peripheral.info.name, (&*module.name, &*it.constant)))
    }));
    let rows = pin_functions.iter().map(|function| {
        let PinFunction { pin, signal, owner, mux, input, .. } = function;
        let ((module, instance), signal) =
            owner.as_ref().map_or((("none", "NONE"), signal), |(name, rest)| (owners[name], rest));
        let own = packages.iter().zip(0..).filter(|(_, bit)| function.packages >> bit & 1 == 1);
        let own = Vec::from_iter(own.map(|((_, variant), _)| &**variant)).join(", ");
        let (port, number) = (pin.as_bytes()[2] - b'A', &pin[3..]);
        format!("            ({module}, {instance}, {signal}, {pin}, {port}, {number}, {mux}, {input:?}, [{own}]),\n")
    });
    let variants =
        packages.iter().map(|(name, variant)| format!("    /// {name}\n    {variant},\n"));
    let text = include_str!("../../../templates/pins.rs")
        .replace("    // @PACKAGES@\n", &String::from_iter(variants))
        .replace("            // @ROWS@\n", &String::from_iter(rows));
    Part {
        files: vec![(format!("src/{NAME}.rs"), Content::Text(text))],
        root: quote!(
            #[cfg(feature = "pins")]
            pub mod pins;
        ),
        features: vec![Feature::new(NAME, "What each pin can do, as data for a HAL.", &[])],
        ..Part::default()
    }
}
