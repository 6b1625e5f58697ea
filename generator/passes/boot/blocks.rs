//! Whether a program's flash holds the chip's blocks whole, or leaves their sectors alone.

use crate::model::{Block, BlockKind, Boot, Region};

/// What is wrong with the code region, and what to do about it.
pub fn fault(boot: &Boot) -> Option<(String, String)> {
    let code = boot.code()?;
    let mut blocks = boot.blocks.iter().filter(|(_, block)| code.overlaps(&block.sector()));
    blocks.find_map(|(kind, block)| match kind {
        BlockKind::FlashConfig => flash_config(code, block),
        BlockKind::BootHeader => boot_header(code, block),
    })
}

/// The vector table comes first, and then the field.
fn flash_config(code: &Region, block: &Block) -> Option<(String, String)> {
    let (name, field, end, sector) = (&code.name, block.address, block.span().end, block.sector());
    let touches_field = code.overlaps(&block.span());
    let fault = if touches_field && (code.start >= field || code.end() <= end) {
        format!("{name} begins or ends in the flash configuration field at {field:#X}..{end:#X}")
    } else if code.start > block.vectors || !touches_field {
        let lost =
            if touches_field { "the boot vectors" } else { "that field, and secure the chip" };
        format!(
            "{name} has only a part of the sector {:#X}..{:#X}, which holds the flash configuration \
             field: flashing a program would erase {lost}",
            sector.start, sector.end
        )
    } else {
        return None;
    };
    let help = format!(
        "let it cover {:#X}..{end:#X} and more, or start it at {:#X} or above, after a bootloader",
        block.vectors, sector.end
    );
    Some((fault, help))
}

/// The header comes first, and then the vector table.
fn boot_header(code: &Region, block: &Block) -> Option<(String, String)> {
    let (name, start, above) = (&code.name, block.address, block.sector().end);
    (code.start != start || code.end() <= block.vectors).then(|| {
        let fault = format!(
            "{name} has only a part of the sector that holds the boot header, which flashing a \
             program would erase"
        );
        (fault, format!("start it at {start:#X}, or at {above:#X} or above, after a bootloader"))
    })
}
