//! The part of the probe that names one crate's items.
//!
//! To compile quickly it has one function for each type, which a table drives.

use crate::base::diagnostic::{Error, Result};
use crate::base::number::low_bits;
use crate::model::Cpu;
use crate::model::arm::{exceptions, has_active_bits};
use crate::plan::{Accessor, FieldType, Mode, Module, Plan, Target, ValueType};
use crate::plan::{Grouping, groupings, names};

const PRELUDE: &str = "\
use crate::fields::{Coding::*, Member::*, Type, measure};
use crate::registers::{Register, Step, base};
";

/// What the crate and the probe are compiled with. The features do nothing in a crate whose
/// peripherals and chips are not behind them.
pub fn conditions(plan: &Plan) -> Vec<String> {
    let cpu = &plan.device.cpu;
    let core = cpu.architecture();
    let parts = [
        ("cortex_m", core.is_some()),
        ("active_bits", core.is_some_and(has_active_bits)),
        ("priorities", core.is_some() && cpu.priority_bits.is_some()),
        ("grouping", core.is_some_and(|core| core.is_mainline()) && cpu.priority_bits.is_some()),
    ];
    let parts = parts.into_iter().filter(|&(_, is_there)| is_there).map(|(name, _)| name.into());
    let features = plan.modules.iter().map(|module| module.name.clone());
    let features = features.chain([names::chip_feature(&plan.device.info.name)]);
    parts.chain(features.map(|name| format!("feature=\"{name}\""))).collect()
}

pub fn source(plan: &Plan) -> String {
    let [mut items, mut types, mut bases, mut instances] = [const { String::new() }; 4];
    for (m, module) in plan.modules.iter().enumerate() {
        for (v, value) in module.values.iter().enumerate() {
            let (function, description) = value_type(&format!("value_{m}_{v}"), value, module);
            items += &function;
            types += &format!("measure({description});\n");
        }
        for (b, block) in module.blocks.iter().enumerate() {
            let arms: String = block.accessors.iter().map(|it| arm(it, m, module)).collect();
            items += &format!(
                "fn block_{m}_{b}(it: pac::{}::{}, steps: &[Step]) -> Register {{\n\
                 let (name, n) = steps[0];\nmatch name {{\n{arms}_ => unreachable!() }} }}\n",
                module.name, block.ident.name
            );
        }
        for name in module.instances.iter().map(|instance| &instance.constant) {
            bases += &format!("base({name:?}, pac::{name}.as_ptr());\n");
            instances += &format!("{name:?} => block_{m}_0(pac::{name}, &steps[1..]),\n");
        }
    }
    let interrupts: String = (plan.interrupts.iter().map(|planned| &planned.ident))
        .map(|name| format!("({name:?}, pac::Interrupt::{name}, pac::Interrupt::{name} as u64),\n"))
        .collect();
    format!(
        "{PRELUDE}{items}\
         pub fn types() {{\n{types}}}\n\
         pub fn bases() {{\n{bases}}}\n\
         pub fn reach(steps: &[Step]) -> Register {{\n\
         match steps[0].0 {{\n{instances}_ => unreachable!() }} }}\n\
         pub const INTERRUPTS: &[(&str, pac::Interrupt, u64)] = &[\n{interrupts}];\n{}",
        core_names(&plan.device.cpu)
    )
}

/// Leads on to a cluster, or uses a register in each way that it offers.
fn arm(accessor: &Accessor, m: usize, module: &Module) -> String {
    let name = &accessor.name;
    let call = format!("it.{name}({})", if accessor.indexed { "n" } else { "" });
    let value = match accessor.target {
        Target::Block(b) => return format!("{name:?} => block_{m}_{b}({call}, &steps[1..]),\n"),
        Target::Value(v) => &module.values[v],
    };
    let uses = [
        (".read(r)", value.mode != Mode::WriteOnly),
        (".write_value(r)", value.mode != Mode::ReadOnly),
        (".modify(r)", value.mode == Mode::ReadWrite),
        (".write(r)", !value.write_from.is_empty()),
        (".clear(r)", value.flags.is_some()),
    ];
    let uses: String = uses.iter().filter(|(_, offered)| *offered).map(|(call, _)| *call).collect();
    format!("{name:?} => {{ let r = {call}; Register::of(r){uses} }}\n")
}

/// The function that calls a type's members by number, and the `Type` that describes it.
fn value_type(function: &str, value: &ValueType, module: &Module) -> (String, String) {
    let path = format!("{}::{}", module.name, value.ident.name);
    let mut members: Vec<(&str, String, String)> = Vec::new();
    for field in &value.fields {
        if let Some(getter) = &field.getter {
            let call = match getter.ty {
                FieldType::Enum(_) => format!("it.{}().bits()", getter.name),
                FieldType::Signed(_) => {
                    format!("(it.{}() as u64 & {})", getter.name, low_bits(field.field.width))
                }
                _ => format!("it.{}()", getter.name),
            };
            // A getter whose enum has one variant for every pattern shows no mask.
            if ignored_bits(getter.ty, module) != low_bits(field.field.width) {
                members.push((
                    &getter.name,
                    format!("Getter({})", coding(getter.ty, module)),
                    call,
                ));
            }
        }
        if let Some(setter) = &field.setter {
            let argument = match setter.ty {
                FieldType::Bool => "value & 1 != 0".to_owned(),
                FieldType::Integer(_) | FieldType::Signed(_) => "value as _".to_owned(),
                FieldType::Enum(at) => from_bits(at, module),
            };
            let call = format!("it.{}({argument}).bits()", setter.name);
            members.push((&setter.name, format!("Setter({})", coding(setter.ty, module)), call));
        }
        if let Some(flag) = &field.flag {
            members.push((flag, "Flag".to_owned(), format!("pac::{path}::{flag}.bits()")));
        }
    }
    let arms = members.iter().enumerate().map(|(n, (.., call))| format!("{n} => {call} as u64,\n"));
    let arms: String = arms.collect();
    let members: String =
        members.iter().map(|(name, kind, _)| format!("({name:?}, {kind}),")).collect();
    let reset = value
        .reset
        .map_or("None".to_owned(), |_| format!("Some(pac::{path}::RESET.bits() as u64)"));
    let as_value = format!("<pac::{path} as pac::register::Value>");
    (
        format!(
            "fn {function}(member: usize, word: u64, value: u64) -> u64 {{\n\
             let it = pac::{path}::from_bits(word as _);\nmatch member {{\n{arms}_ => 0 }} }}\n"
        ),
        format!(
            "const {{ Type {{ path: {path:?}, id: std::any::type_name::<pac::{path}>, \
             bits: 8 * size_of::<{as_value}::Bits>(), active: {as_value}::ACTIVE as u64, \
             reset: {reset}, call: {function}, members: &[{members}] }} }}"
        ),
    )
}

fn from_bits(at: usize, module: &Module) -> String {
    format!("pac::{}::{}::from_bits(value as _)", module.name, module.enums[at].ident.name)
}

fn coding(ty: FieldType, module: &Module) -> String {
    match ty {
        FieldType::Enum(at)
            if module.enums[at].layout.variants.iter().any(|v| v.dont_care != 0) =>
        {
            let (from_bits, ignored) = (from_bits(at, module), ignored_bits(ty, module));
            format!("Lossy {{ through: |value| {from_bits}.bits() as u64, ignored: {ignored} }}")
        }
        _ => "Exact".to_owned(),
    }
}

/// The bits of a field's value that none of its enum's variants heeds. No call can show whether a
/// getter takes them from the register, and it makes no difference.
fn ignored_bits(ty: FieldType, module: &Module) -> u64 {
    let FieldType::Enum(at) = ty else { return 0 };
    let layout = &module.enums[at].layout;
    let all = if layout.other.is_some() { 0 } else { low_bits(layout.width) };
    layout.variants.iter().fold(all, |ignored, variant| ignored & variant.dont_care)
}

/// The system exceptions, and the groupings with the preemption bits that their names promise.
fn core_names(cpu: &Cpu) -> String {
    let (Some(core), Some(bits)) = (cpu.architecture(), cpu.priority_bits) else {
        return String::new();
    };
    let exceptions: String =
        exceptions(core).map(|it| format!("({:?}, pac::scb::Exception::{0}),", it.name)).collect();
    let groupings = groupings(bits).rev().map(|Grouping { name, preempt_bits, .. }| {
        format!("({name:?}, pac::scb::PriorityGrouping::{name}, {preempt_bits}),")
    });
    format!(
        "pub const EXCEPTIONS: &[(&str, pac::scb::Exception)] = &[{exceptions}];\n\
         #[cfg(grouping)]\n\
         pub const GROUPINGS: &[(&str, pac::scb::PriorityGrouping, u64)] = &[{}];\n",
        groupings.collect::<String>()
    )
}

/// The crate's own vector table, from the `text` of its file, with handlers that say their name.
/// Its section and its unmangled symbols are left behind, because the host has other uses for them.
pub fn vector_table(plan: &Plan, text: &str) -> Result<String> {
    let mut file =
        syn::parse_file(text).map_err(|fault| Error::new(format!("this is not Rust: {fault}")))?;
    file.attrs.clear();
    file.items.retain_mut(|item| match item {
        syn::Item::Static(table) if table.ident == "__INTERRUPTS" => {
            // A crate for several chips has a table for each.
            table.attrs.retain(|attribute| attribute.path().is_ident("cfg"));
            table.vis = syn::Visibility::Public(Default::default());
            true
        }
        _ => false,
    });
    if file.items.is_empty() {
        return Err(Error::new("the vector table, `__INTERRUPTS`, is missing"));
    }
    let handler = |name: &String| {
        format!(
            "pub extern \"C\" fn {name}() {{ crate::interrupts::vectors::HANDLED.set({name:?}) }}\n"
        )
    };
    let handlers: String = plan.interrupts.iter().map(|planned| handler(&planned.ident)).collect();
    Ok(format!("mod handlers {{\n{handlers}}}\n{}", prettyplease::unparse(&file)))
}
