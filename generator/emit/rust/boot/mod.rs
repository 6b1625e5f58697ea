//! Start-up: `init_data_bss`, the `startup` feature, the watchdog and the flash configuration.

mod linker;

use quote::quote;

use super::part::{Content, Feature, Part};
use crate::plan::Plan;

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../../templates/startup/", $path))
    };
}
use template;

/// The slots of the vector table before the first interrupt's.
const CORE_VECTORS: u32 = 16;

pub fn part(plan: &Plan) -> Part {
    let (cpu, boot) = (&plan.device.cpu, &plan.device.boot);
    let Some(architecture) = cpu.architecture() else { return Part::default() };
    let has_vtor = architecture.is_mainline() || cpu.vtor != Some(false);
    let mut part = Part::default();
    add_startup(&mut part, plan, has_vtor);
    if let Some(base) = boot.watchdog {
        add_watchdog(&mut part, base);
    }
    if boot.flash_config.is_some() {
        add_flash_config(&mut part);
    }
    let scripts = linker::scripts(boot);
    let names = scripts.iter().map(|(name, _)| name);
    part.build_script = quote! {
        if std::env::var_os("CARGO_FEATURE_STARTUP").is_some() {
            #(std::fs::write(out.join(#names), include_bytes!(#names)).expect("OUT_DIR is writable");)*
        }
    };
    for (name, script) in scripts {
        add_file(&mut part, name, script);
    }
    part
}

fn add_file(part: &mut Part, path: &str, text: impl Into<String>) {
    part.files.push((path.to_owned(), Content::Text(text.into())));
}

/// A feature that changes what `startup` does.
fn add_option(part: &mut Part, name: &str, about: &str) {
    part.features.push(Feature::new(name, about, &["startup"]));
}

fn add_startup(part: &mut Part, plan: &Plan, has_vtor: bool) {
    part.root.extend(quote! {
        pub mod startup;

        pub use startup::init_data_bss;
    });
    part.features.push(Feature::new(
        "startup",
        "All that a program needs to boot with `-Tlink.x`: `rt`, `memory.x`, the reset code and \
         the start-up tables.",
        &["rt", "cortex-m-rt/set-sp", "cortex-m-rt/set-vtor", "cortex-m-rt/skip-data-copy"],
    ));
    add_option(part, "skip-ram-fill", "Start-up does not fill RAM, so RAM outlives a reset.");
    let mut module = template!("startup.rs").to_owned();
    if has_vtor {
        let about = "Start-up copies the vector table to RAM, for `startup::set_handler`.";
        add_option(part, "vector-table-in-ram", about);
        module = module + "\n" + template!("set_handler.rs");
    }
    add_file(part, "src/startup.rs", module);
    add_file(part, "src/startup/init_data_bss.s", template!("init_data_bss.s"));
    add_file(part, "src/startup/reset.s", template!("reset.s"));
    add_file(part, "src/startup/reset.rs", reset(plan, has_vtor));
}

/// The module that assembles reset.s, with the values that its template needs.
fn reset(plan: &Plan, has_vtor: bool) -> String {
    let last = plan.interrupts.iter().map(|planned| planned.interrupt.number).max().unwrap_or(0);
    let size = 4 * (CORE_VECTORS + last + 1);
    let alignment = size.next_power_of_two().max(128);
    let has_watchdog = plan.device.boot.watchdog.is_some();
    let disables_watchdog =
        if has_watchdog { "!cfg!(feature = \"keep-watchdog\")" } else { "false" };
    let vectors_in_ram = if has_vtor { "cfg!(feature = \"vector-table-in-ram\")" } else { "false" };
    format!(
        "{}\n\
         const DISABLES_WATCHDOG: bool = {disables_watchdog};\n\
         const VECTORS_IN_RAM: bool = {vectors_in_ram};\n\
         const VECTORS_SIZE: u32 = {size};\n\
         const VECTORS_ALIGNMENT: u32 = {alignment};\n",
        template!("reset.rs")
    )
}

fn add_watchdog(part: &mut Part, base: u64) {
    part.root.extend(quote!(
        pub mod watchdog;
    ));
    let about =
        "Start-up leaves the watchdog running, so `main` must refresh or configure it soon.";
    add_option(part, "keep-watchdog", about);
    let base = format!("0x{:04X}_{:04X}", base >> 16, base & 0xFFFF);
    let module = format!("{}\nconst BASE: usize = {base};\n", template!("watchdog.rs"));
    add_file(part, "src/watchdog.rs", module);
    add_file(part, "src/watchdog/timed.rs", template!("watchdog/timed.rs"));
    add_file(part, "src/watchdog/untimed.rs", template!("watchdog/untimed.rs"));
    add_file(part, "src/startup/disable_watchdog.s", template!("disable_watchdog.s"));
}

fn add_flash_config(part: &mut Part) {
    part.root.extend(quote!(
        pub mod flash_config;
    ));
    let about = "The program gives its own flash configuration field, with `flash_config!`.";
    add_option(part, "custom-flash-config", about);
    add_file(part, "src/flash_config.rs", template!("flash_config.rs"));
}
