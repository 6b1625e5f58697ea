//! The linker scripts of the `startup` feature.

use super::template;
use crate::model::{BlockKind, Boot, Placement, Region, RegionKind};
use crate::plan::boot::Vectors;

/// Each script's name and text.
pub fn scripts(boot: &Boot, vectors: &Vectors) -> Vec<(&'static str, String)> {
    let map = boot.placement.as_ref().map(|placement| Map { boot, placement });
    let mut startup = map.as_ref().map_or_else(|| startup_without_map(boot), Map::startup);
    // A core without VTOR reads its table from where it is.
    let alignment = if vectors.has_vtor { vectors.alignment } else { 4 };
    startup = startup.replace("@ALIGNMENT@", &alignment.to_string());
    let (mut scripts, mut includes) = (Vec::new(), String::new());
    for (kind, block) in &boot.blocks {
        let (name, places_it, guards_it) = match kind {
            BlockKind::FlashConfig => {
                ("flash_config.x", template!("flash_config.x"), template!("no_flash_config.x"))
            }
            BlockKind::BootHeader => {
                ("boot_header.x", template!("boot_header.x"), template!("no_boot_header.x"))
            }
        };
        let at_block = |script: &str| {
            script
                .replace("@FIELD@", &format!("{:#X}", block.address))
                .replace("@FIELD_END@", &format!("{:#X}", block.span().end))
                .replace("@VECTORS@", &format!("{:#X}", block.vectors))
                .replace("@SECTOR@", &format!("{:#X}", block.sector().start))
                .replace("@SECTOR_END@", &format!("{:#X}", block.sector().end))
        };
        scripts.push((name, at_block(places_it)));
        startup = startup + "\n" + &at_block(guards_it);
        // An application above a bootloader does not hold the block.
        if boot.code().is_some_and(|code| code.overlaps(&block.span())) {
            includes += &format!("INCLUDE {name}\n");
        }
    }
    let memory = map.map_or(template!("no_memory.x").to_owned(), |map| map.memory(&includes));
    [vec![("memory.x", memory)], scripts, vec![("startup.x", startup)]].concat()
}

/// A script for the two regions that any `memory.x` has, so that users can still bring their own.
fn startup_without_map(boot: &Boot) -> String {
    let ram = Region { fill: true, ..Region::new("RAM", RegionKind::Ram, 0, 0) };
    let regions = vec![Region::new("FLASH", RegionKind::Flash, 0, 0), ram];
    let placement = Placement { code: "FLASH".into(), data: "RAM".into(), ramfunc: "RAM".into() };
    Map { boot: &Boot { regions, ..boot.clone() }, placement: &placement }.startup()
}

struct Map<'a> {
    boot: &'a Boot,
    placement: &'a Placement,
}

impl Map<'_> {
    /// cortex-m-rt and flip-link know the two main regions only as FLASH and RAM.
    fn linker_name<'a>(&self, region: &'a str) -> &'a str {
        match region {
            _ if region == self.placement.code => "FLASH",
            _ if region == self.placement.data => "RAM",
            _ => region,
        }
    }

    fn ram(&self) -> impl Iterator<Item = &Region> {
        self.boot.regions.iter().filter(|region| region.kind == RegionKind::Ram)
    }

    fn memory(&self, includes: &str) -> String {
        let mut regions: Vec<&Region> = self.boot.regions.iter().collect();
        // flip-link takes the first region whose name begins with RAM.
        regions.sort_by_key(|region| {
            (region.name != self.placement.code, region.name != self.placement.data)
        });
        let (mut entries, mut aliases) = (String::new(), String::new());
        for region @ Region { name, .. } in regions {
            let linked = self.linker_name(name);
            // cortex-m-rt begins FLASH with the vector table, so a block before that stays outside.
            let mut blocks = self.boot.blocks.values().filter(|_| linked == "FLASH");
            let first = blocks.find(|block| block.address == region.start);
            let start = first.map_or(region.start, |block| block.vectors);
            let size = region.end() - start;
            let size =
                if size % 1024 == 0 { format!("{}K", size / 1024) } else { size.to_string() };
            entries += &format!("  {linked} : ORIGIN = {start:#010X}, LENGTH = {size}\n");
            if linked != name {
                aliases += &format!("REGION_ALIAS(\"{name}\", {linked});\n");
            }
        }
        format!(
            "/* The memory map. To change it, set [memory] in pacsmith.toml, or copy this file into\n \
             * your program's package and edit the copy. */\n\
             MEMORY\n{{\n{entries}}}\n{aliases}\n{includes}INCLUDE startup.x\n"
        )
    }

    fn startup(&self) -> String {
        let bounds = self.ram().map(|region| bounds(region).join(" | "));
        template!("startup.x")
            .replace("@STORE@", &(self.boot.stores as u64).to_string())
            .replace("@REGIONS@", &self.region_symbols().join("\n"))
            .replace("@TABLES@", &self.tables().join("\n"))
            .replace("@SECTIONS@", &self.sections().join("\n\n"))
            .replace("@BOUNDS@", &bounds.collect::<Vec<_>>().join("\n  | "))
    }

    fn region_symbols(&self) -> Vec<String> {
        let symbols = self.boot.regions.iter().map(|region| {
            let (linked, [start, end]) = (self.linker_name(&region.name), bounds(region));
            let origin = match linked {
                "RAM" => "_stack_start == ORIGIN(RAM) ? _stack_end : ORIGIN(RAM)".to_owned(),
                _ => format!("ORIGIN({linked})"),
            };
            format!("{start} = ABSOLUTE({origin});\n{end} = ORIGIN({linked}) + LENGTH({linked});")
        });
        symbols.collect()
    }

    fn tables(&self) -> [String; 3] {
        let copy = |section: &str, source: &str| {
            let source = format!("LOADADDR({source})");
            vec![
                format!("ADDR({section})"),
                source.clone(),
                format!("{source} + SIZEOF({section})"),
            ]
        };
        // cortex-m-rt's symbols for .data also cover what users insert after it.
        let data = ["__sdata", "__sidata", "__sidata + (ABSOLUTE(__edata) - ABSOLUTE(__sdata))"];
        let mut copies = vec![
            data.map(str::to_owned).into(),
            copy(".ram_vector_table", ".vector_table"),
            copy(".ramfunc", ".ramfunc"),
        ];
        let mut zeroes = Vec::new();
        for region in self.ram() {
            let (data, bss) = (section_of(region, "data"), section_of(region, "bss"));
            copies.push(copy(&data, &data));
            zeroes.push(vec![format!("ADDR({bss})"), format!("ADDR({bss}) + SIZEOF({bss})")]);
        }
        let keeps = self.boot.wake_up.as_ref().map(|wake_up| &wake_up.keeps);
        let is_kept =
            |it: &&Region| keeps.is_some_and(|kept| kept.start <= it.start && it.end() <= kept.end);
        let (kept, lost): (Vec<_>, Vec<_>) =
            self.ram().filter(|region| region.fill).partition(is_kept);
        let fills = lost.iter().chain(&kept).map(|region| bounds(region).into());
        let first_kept =
            keeps.map(|_| format!("\n    __FILL_TABLE_KEPT = . - {};", 8 * kept.len()));
        [
            table("__INIT_TABLE", copies),
            table("__ZERO_TABLE", zeroes),
            table("__FILL_TABLE", fills.collect()) + &first_kept.unwrap_or_default(),
        ]
    }

    fn sections(&self) -> Vec<String> {
        let ramfunc = self.linker_name(&self.placement.ramfunc);
        let at_zero = self.ram().filter(|it| it.start == 0 && it.size > 0).map(|region| {
            let linked = self.linker_name(&region.name);
            format!(
                "  /* Rust allows nothing to lie at address 0. */\n  \
                 .null_guard (NOLOAD) : {{ . += 8; }} > {linked} AT> {linked}"
            )
        });
        let mut sections = Vec::from_iter(at_zero.chain([ram_section(".ramfunc", ramfunc, true)]));
        for region in self.ram() {
            let linked = self.linker_name(&region.name);
            for (kind, is_loaded) in [("data", true), ("bss", false), ("uninit", false)] {
                sections.push(ram_section(&section_of(region, kind), linked, is_loaded));
            }
        }
        let others = || self.boot.regions.iter().filter(|it| it.name != self.placement.code);
        // Constants in a bootloader's region would erase its blocks.
        let erases_block =
            |r: &Region| self.boot.blocks.values().any(|it| r.overlaps(&it.sector()));
        for region in others().filter(|r| r.kind == RegionKind::Flash && !erases_block(r)) {
            let (name, linked) = (section_of(region, "rodata"), &region.name);
            sections.push(format!("  {name} : {{ *({name} {name}.*); }} > {linked} AT> {linked}"));
        }
        let prefixes = others().map(|region| region.name.to_ascii_lowercase());
        let patterns: String =
            prefixes.map(|name| format!("    *(.{name} .{name}.*);\n")).collect();
        sections.push(format!("  .misnamed :\n  {{\n{patterns}  }} > FLASH"));
        sections
    }
}

/// The symbols for a region's start and end.
fn bounds(region: &Region) -> [String; 2] {
    ["start", "end"].map(|bound| format!("__region_{bound}_{}", region.name))
}

fn section_of(region: &Region, kind: &str) -> String {
    format!(".{}.{kind}", region.name.to_ascii_lowercase())
}

fn ram_section(name: &str, region: &str, is_loaded: bool) -> String {
    let (attribute, load_region) = if is_loaded { ("", "FLASH") } else { (" (NOLOAD)", region) };
    format!(
        "  {name}{attribute} : ALIGN(4)\n  {{\n    *({name} {name}.*);\n    . = ALIGN(4);\n  \
         }} > {region} AT> {load_region}"
    )
}

fn table(symbol: &str, entries: Vec<Vec<String>>) -> String {
    let mut table = format!("    {symbol} = .;\n    LONG({});", entries.len());
    for entry in entries {
        table += "\n   ";
        table.extend(entry.iter().map(|word| format!(" LONG({word});")));
    }
    table
}
