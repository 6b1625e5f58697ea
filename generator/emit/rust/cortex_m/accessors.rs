//! The `nvic` and `scb` modules, joined from the templates for what the core has.

use crate::base::number::low_bits;
use crate::model::Architecture;
use crate::model::arm::{aircr_settings, exceptions, has_active_bits};
use crate::plan::{Grouping, groupings};

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../../templates/", $path))
    };
}

/// On the host nothing defines the handlers, and the section's name may not be valid.
const VECTORS: &str = "\
#[cfg(all(feature = \"rt\", target_arch = \"arm\", not(feature = \"mock\")))]
mod vectors;
";

const DERIVES: &str = "\
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = \"defmt\", derive(defmt::Format))]
#[repr(u8)]";

pub fn nvic(architecture: Architecture, priority_bits: Option<u32>) -> String {
    let mut pieces = vec![template!("nvic/common.rs"), VECTORS];
    if has_active_bits(architecture) {
        pieces.push(template!("nvic/active.rs"));
    }
    let levels = priority_bits.map(levels);
    if let Some(levels) = &levels {
        pieces.extend([template!("nvic/priority.rs"), levels]);
        if architecture.is_mainline() {
            pieces.extend([template!("nvic/parts.rs"), template!("nvic/by_byte.rs")]);
        } else {
            pieces.push(template!("nvic/by_word.rs"));
        }
    }
    pieces.join("\n")
}

pub fn scb(architecture: Architecture, priority_bits: Option<u32>) -> String {
    let settings = format!(
        "/// The bits of AIRCR that hold a setting on this core.\n\
         const AIRCR_SETTINGS: u32 = {:#06X};\n",
        aircr_settings(architecture)
            .map(|(_, offset, width)| low_bits(width) << offset)
            .sum::<u64>()
    );
    let mut pieces = vec![template!("scb/common.rs").to_owned(), settings];
    if let Some(bits) = priority_bits {
        pieces.extend([exception_enum(architecture), template!("scb/exceptions.rs").to_owned()]);
        if architecture.is_mainline() {
            pieces.extend([grouping_enum(bits), template!("scb/grouping.rs").to_owned()]);
        }
    }
    pieces.join("\n")
}

fn levels(priority_bits: u32) -> String {
    let levels: Vec<String> = (0..1 << priority_bits).map(|level: u32| level.to_string()).collect();
    levels.chunks(16).map(|row| format!("levels!({});\n", row.join(" "))).collect()
}

fn exception_enum(architecture: Architecture) -> String {
    let variants: String = exceptions(architecture)
        .map(|it| format!("    /// {}\n    {} = {},\n", it.about, it.name, it.number))
        .collect();
    format!(
        "/// A system exception whose priority can be set, under its name in cortex-m-rt.\n\
         {DERIVES}\npub enum Exception {{\n{variants}}}\n"
    )
}

/// PRIGROUP leaves the top `7 - PRIGROUP` bits to preemption, so its low values mean the same
/// where a chip has fewer bits than that.
fn grouping_enum(priority_bits: u32) -> String {
    let (mut variants, mut arms) = (String::new(), String::new());
    for Grouping { name, preempt_bits, sub_bits } in groupings(priority_bits) {
        let prigroup = 7 - preempt_bits;
        variants += &format!(
            "    /// Preemption levels: {}. Subpriorities in each: {}.\n    {name} = {prigroup},\n",
            1 << preempt_bits,
            1 << sub_bits
        );
        let pattern = match prigroup {
            7 => "_".to_owned(),
            1.. if arms.is_empty() => format!("0..={prigroup}"),
            _ => prigroup.to_string(),
        };
        arms += &format!("            {pattern} => Self::{name},\n");
    }
    format!(
        "/// How a priority's bits are split between preemption and subpriority.
{DERIVES}
pub enum PriorityGrouping {{
{variants}}}

impl PriorityGrouping {{
    #[inline(always)]
    const fn from_prigroup(prigroup: u32) -> Self {{
        match prigroup {{
{arms}        }}
    }}
}}
"
    )
}
