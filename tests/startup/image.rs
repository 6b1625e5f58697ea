//! What a linked program holds.

use std::path::Path;

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};

pub struct Image(Vec<u8>);

impl Image {
    pub fn read(path: &Path) -> Self {
        Self(std::fs::read(path).expect("the program was built"))
    }

    fn elf(&self) -> ElfFile32<'_, LittleEndian> {
        ElfFile32::parse(&*self.0).expect("the program is an ELF")
    }

    pub fn symbol(&self, name: &str) -> Option<u64> {
        self.elf().symbol_by_name(name).map(|symbol| symbol.address())
    }

    pub fn end_of(&self, section: &str) -> u64 {
        let elf = self.elf();
        let section = elf.section_by_name(section).expect("the program has the section");
        section.address() + section.size()
    }

    /// What a flash programmer writes, by address.
    pub fn segments(&self) -> Vec<(u32, &[u8])> {
        let headers = self.elf().elf_program_headers().iter();
        headers
            .filter(|header| header.p_type(LittleEndian) == object::elf::PT_LOAD)
            .map(|header| {
                (header.p_paddr(LittleEndian), header.data(LittleEndian, &*self.0).unwrap())
            })
            .filter(|(_, bytes)| !bytes.is_empty())
            .collect()
    }

    /// The arguments with which QEMU loads it beside another. Given both ELF files, it would refuse
    /// the RAM that they share.
    pub fn for_qemu(path: &Path) -> Vec<String> {
        let image = Self::read(path);
        let loader = |(address, bytes): (u32, &[u8])| {
            let file = path.with_extension(format!("{address:x}.bin"));
            std::fs::write(&file, bytes).unwrap();
            ["-device".to_owned(), format!("loader,file={},addr={address}", file.display())]
        };
        image.segments().into_iter().flat_map(loader).collect()
    }

    pub fn flash_config(&self) -> Option<&[u8]> {
        self.segments().into_iter().find_map(|(address, bytes)| {
            bytes.get(0x400_u32.checked_sub(address)? as usize..)?.get(..16)
        })
    }
}

/// The field that leaves a chip open.
pub const SAFE_FLASH_CONFIG: [u8; 16] =
    *b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFE\x7F\xFF\xFF";
