//! Which bytes of RAM have been written, and the accesses that a chip would fault on.

use crate::chip::{Chip, Kind};
use crate::unicorn::Core;

/// Enough to find the cause; a broken start-up would give thousands.
const MOST_FAULTS: usize = 8;

struct Bank {
    start: u32,
    has_ecc: bool,
    is_wide: bool,
    /// How often each byte was written.
    writes: Vec<u8>,
}

pub struct Ram {
    banks: Vec<Bank>,
    core: Core,
    /// A 64-bit word of which the current instruction has written only one half, for the first time.
    half_written: Option<u32>,
    pub faults: Vec<String>,
}

impl Ram {
    pub fn new(chip: &Chip) -> Self {
        let ram = chip.memory.iter().filter(|(_, _, kind)| *kind != Kind::Flash);
        let banks = ram.map(|&(start, size, kind)| Bank {
            start,
            has_ecc: kind != Kind::PlainRam,
            is_wide: kind == Kind::WideEccRam,
            writes: vec![0; size as usize],
        });
        Self { banks: banks.collect(), core: chip.core, half_written: None, faults: Vec::new() }
    }

    /// Unicorn shows a 64-bit store as two of 32 bits.
    pub fn end_instruction(&mut self) {
        if let Some(address) = self.half_written.take().filter(|_| self.faults.len() < MOST_FAULTS)
        {
            self.faults.push(format!("narrow write of an unwritten word at {address:#010X}"));
        }
    }

    pub fn access(&mut self, is_write: bool, address: u32, size: u32) {
        if let Err(fault) = self.try_access(is_write, address, size)
            && self.faults.len() < MOST_FAULTS
        {
            self.faults.push(format!("{fault} at {address:#010X}"));
        }
    }

    fn try_access(&mut self, is_write: bool, address: u32, size: u32) -> Result<(), &'static str> {
        if self.core == Core::M0 && !address.is_multiple_of(size) {
            return Err("unaligned access");
        }
        let holds =
            |bank: &&mut Bank| (address.wrapping_sub(bank.start) as usize) < bank.writes.len();
        let Some(bank) = self.banks.iter_mut().find(holds) else { return Ok(()) };
        let offset = (address - bank.start) as usize;
        let bytes = bank.writes.get_mut(offset..offset + size as usize);
        let bytes = bytes.ok_or("access across the end of a RAM")?;
        let is_unwritten = bytes.contains(&0);
        if is_write {
            bytes.iter_mut().for_each(|writes| *writes = writes.saturating_add(1));
        }
        if is_write && is_unwritten && bank.is_wide {
            match self.half_written.take() {
                None => self.half_written = Some(address),
                Some(other) if other ^ address == 4 => {}
                Some(_) => return Err("narrow write of an unwritten word"),
            }
        }
        match (is_unwritten, is_write) {
            (true, false) => Err("read of unwritten RAM"),
            (true, true) if bank.has_ecc && size < 4 => Err("partial write of an unwritten word"),
            _ => Ok(()),
        }
    }

    /// The number of bytes, with ECC or without, that were written and that were not.
    pub fn written_and_not(&self, has_ecc: bool) -> (usize, usize) {
        let bytes =
            self.banks.iter().filter(|bank| bank.has_ecc == has_ecc).flat_map(|bank| &bank.writes);
        let written = bytes.clone().filter(|&&writes| writes > 0).count();
        (written, bytes.count() - written)
    }

    /// The most writes that any byte got, leaving out those of `stack`.
    pub fn most_writes(&self, stack: std::ops::Range<u32>) -> u8 {
        let bytes = self.banks.iter().flat_map(|bank| (bank.start..).zip(&bank.writes));
        bytes
            .filter(|(address, _)| !stack.contains(address))
            .map(|(_, &writes)| writes)
            .max()
            .unwrap_or(0)
    }
}
