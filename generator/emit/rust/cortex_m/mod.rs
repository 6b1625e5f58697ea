//! What a Cortex-M core adds to the crate: the vector table, and the `nvic` and `scb` modules.

mod accessors;
mod vectors;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::part::{Content, Feature, Part};
use crate::model::{Architecture, Cpu};
use crate::plan::Plan;

pub fn part(plan: &Plan) -> Part {
    let cpu = &plan.device.cpu;
    let Some(architecture) = cpu.architecture() else { return Part::default() };
    let priority_bits = cpu.priority_bits.map(Literal::u32_unsuffixed).into_iter();
    let files = [
        ("src/nvic.rs", Content::Text(accessors::nvic(architecture, cpu.priority_bits))),
        ("src/scb.rs", Content::Text(accessors::scb(architecture, cpu.priority_bits))),
        ("src/nvic/vectors.rs", Content::Rust(vectors::table(plan))),
        ("device.x", Content::Text(super::c_handlers::device_script(plan))),
    ];
    let refuse_other_cores =
        plan.device.boot.is_core_known.then(|| refuse_other_cores(cpu, architecture));
    Part {
        files: files.map(|(path, content)| (path.to_owned(), content)).into(),
        root: quote! {
            pub mod nvic;
            pub mod scb;

            /// The name under which cortex-m-rt and RTIC look for [`Interrupt`].
            #[doc(no_inline)]
            pub use self::Interrupt as interrupt;
            #[cfg(feature = "rt")]
            #[doc(no_inline)]
            pub use cortex_m_rt::interrupt;

            #(
                /// How many bits an interrupt's priority has on this chip.
                pub const NVIC_PRIO_BITS: u8 = #priority_bits;
            )*
        },
        features: vec![Feature::new(
            "rt",
            "The vector table, `device.x` and the `#[interrupt]` attribute, for cortex-m-rt. The memory map is then yours, and so is any field that the chip reads from flash.",
            &["dep:cortex-m-rt", "cortex-m-rt/device"],
        )],
        dependencies: vec![
            r#"cortex-m = "0.7.7""#.to_owned(),
            r#"cortex-m-rt = { version = "0.7.6", optional = true }"#.to_owned(),
        ],
        build_script: quote! {
            if std::env::var_os("CARGO_FEATURE_RT").is_some() {
                let script = include_str!("device.x");
                #refuse_other_cores
                std::fs::write(out.join("device.x"), script).expect("OUT_DIR is writable");
            }
        },
    }
}

/// Statements that make the link fail for a target with instructions that the core lacks.
fn refuse_other_cores(cpu: &Cpu, core: Architecture) -> TokenStream {
    use Architecture::*;
    let targets = [
        (V7M, "thumbv7m"),
        (V7EM, "thumbv7em"),
        (V8MBaseline, "thumbv8m.base"),
        (V8MMainline, "thumbv8m.main"),
    ];
    let wrong = targets.into_iter().filter(|&(other, _)| !core.runs(other)).map(|(_, name)| name);
    let refusal = format!(
        "ASSERT(0, \"ERROR(target): this chip's core cannot run the target's code. Build for {}.\");",
        cpu.rust_target().unwrap_or_default()
    );
    quote! {
        let target = std::env::var("TARGET").expect("cargo sets TARGET");
        let is_wrong = [#(#wrong),*].iter().any(|name| target.starts_with(name));
        let script = [script, if is_wrong { #refusal } else { "" }].concat();
    }
}
