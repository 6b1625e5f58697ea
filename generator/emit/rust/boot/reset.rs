//! The reset sequence, as assembly.

use super::template;
use crate::model::{Block, BlockKind, Boot, BootHeader, Step};
use crate::plan::boot::Vectors;

pub fn code(boot: &Boot) -> String {
    // A feature decides while the crate is compiled, and an image when it is linked.
    let call = |routine: &str, unless: &str| {
        let call = format!("    bl __{routine}\n");
        let by_image = format!("    ldr r0, ={unless}\n    cmp r0, #0\n    bne 1f\n{call}1:\n");
        format!(
            ".if {{{routine}}}\n{}.endif\n",
            if boot.images.is_empty() { call } else { by_image }
        )
    };
    let steps = boot.steps.iter().map(|step| match *step {
        Step::DisableWatchdog => call("disable_watchdog", "__image_keeps_watchdog"),
        Step::Fill => call("fill_ram", "__image_skips_fill"),
        Step::EarlyInit => "    bl __early_init\n".into(),
        Step::InitDataBss => "    bl init_data_bss\n".into(),
        Step::MoveVectors => template!("move_vectors.s").into(),
        Step::DisableMpu => template!("disable_mpu.s").into(),
        Step::EnableCaches => template!("enable_caches.s").into(),
        Step::Write { address, value } => {
            format!("    ldr r0, ={address:#X}\n    ldr r1, ={value:#X}\n    str r1, [r0]\n")
        }
        Step::Modify { address, set } => format!(
            "    ldr r0, ={address:#X}\n    ldr r1, [r0]\n    ldr r2, ={set:#X}\n    orrs r1, r2\n    \
             str r1, [r0]\n    dsb sy\n    isb sy\n"
        ),
    });
    let wake_up = boot.wake_up.as_ref().map(|sign| {
        let test = template!("wake_up.s").replace("@ADDRESS@", &format!("{:#X}", sign.address));
        test.replace("@MASK@", &format!("{:#X}", sign.mask))
    });
    // The fill goes by 64 bytes, and then through the rest by single stores.
    let store = boot.stores as usize;
    template!("reset.s")
        .replace("@STEPS@\n", &steps.collect::<Vec<String>>().concat())
        .replace("@WAKE_UP@\n", &wake_up.unwrap_or_default())
        .replace("@REST@", &(64 - store).to_string())
        .replace("@ZEROS@", &["r2", "r3"][..store / 4].join(", "))
        .replace("@STORE@", &store.to_string())
        + &boot
            .blocks
            .get(&BlockKind::BootHeader)
            .map(|block| boot_header(block, boot))
            .unwrap_or_default()
}

/// The family's bytes, with this program's vector table and its choice about the watchdog.
fn boot_header(block: &Block, boot: &Boot) -> String {
    let words = block.bytes.as_chunks().0.iter().zip((0..).step_by(4));
    let words = words.map(|(bytes, offset)| match (offset, u32::from_le_bytes(*bytes)) {
        (BootHeader::CONFIGURATION_OFFSET, bits) if !boot.images.is_empty() => {
            format!("    .word __image_keeps_watchdog + {bits:#X}\n")
        }
        (BootHeader::CONFIGURATION_OFFSET, bits) => {
            format!(
                "    .word {bits:#X} | (1 - {{disable_watchdog}}) * {:#X}\n",
                BootHeader::STARTS_WATCHDOG
            )
        }
        _ if offset == BootHeader::VECTORS_OFFSETS[0] => "    .word __vector_table\n".to_owned(),
        (_, bits) => format!("    .word {bits:#X}\n"),
    });
    format!(
        "\n    .pushsection .boot_header.default, \"a\", %progbits\n    .balign 4\n{}    .popsection\n",
        String::from_iter(words)
    )
}

/// The module that assembles reset.s, with the values that its template needs.
pub fn module(has_watchdog: bool, &Vectors { has_vtor, size, alignment }: &Vectors) -> String {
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
