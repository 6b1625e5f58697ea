//! Just enough of the peripherals for start-up and the examples to make progress. A register holds
//! what was last written to it, and the status bits that firmware waits for follow at once.

use std::collections::{HashMap, VecDeque};

const WDOG_CS: u32 = 0x4005_2000;
const SCG_CSR: u32 = 0x4006_4010;
const SCG_RCCR: u32 = 0x4006_4014;
const SCG_SOSCCSR: u32 = 0x4006_4100;
const SCG_SPLLCSR: u32 = 0x4006_4600;
const LPUART1_STAT: u32 = 0x4006_B014;
const LPUART1_DATA: u32 = 0x4006_B01C;
const CAN0_MCR: u32 = 0x4002_4000;
const CAN0_IFLAG1: u32 = 0x4002_4030;
const CAN0_MB0_CS: u32 = 0x4002_4080;
const SWT_CR: u32 = 0x4027_0000;
const SWT_SR: u32 = 0x4027_0010;
const MC_ME_CTL_KEY: u32 = 0x402D_C000;
const LPUART6_STAT: u32 = 0x4034_0014;
const LPUART6_DATA: u32 = 0x4034_001C;
const NVIC_ISER: u32 = 0xE000_E100;
const SYST_CSR: u32 = 0xE000_E010;
pub const VTOR: u32 = 0xE000_ED08;

const WDOG_RCS: u32 = 1 << 10;
const SWT_SLK: u32 = 1 << 4;
const SWT_HLK: u32 = 1 << 5;
const CAN_MDIS: u32 = 1 << 31;
const CAN_FRZ_AND_HALT: u32 = (1 << 30) | (1 << 28);
const CAN_NOTRDY: u32 = 1 << 27;
const CAN_FRZACK: u32 = 1 << 24;
const CAN_LPMACK: u32 = 1 << 20;

pub struct Devices {
    words: HashMap<u32, u32>,
    /// What the serial port has yet to receive.
    serial_input: VecDeque<u8>,
}

impl Devices {
    pub fn new(presets: &[(u32, u32)], serial_input: &str) -> Self {
        let reset_values = [(WDOG_CS, 0x2980), (CAN0_MCR, 0xD890_000F)];
        let words = reset_values.iter().chain(presets).copied().collect();
        Self { words, serial_input: serial_input.bytes().collect() }
    }

    pub fn word(&self, address: u32) -> u32 {
        self.words.get(&address).copied().unwrap_or(0)
    }

    pub fn read(&mut self, address: u32) -> u32 {
        let word = self.word(address & !3);
        let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let word = match address & !3 {
            SCG_CSR => self.word(SCG_RCCR),
            // The valid flag follows the enable bit.
            SCG_SOSCCSR | SCG_SPLLCSR => word | ((word & 1) << 24),
            // TDRE and TC, and RDRF while there is input.
            LPUART1_STAT | LPUART6_STAT => {
                (0b11 << 22) | bit(!self.serial_input.is_empty(), 1 << 21)
            }
            LPUART1_DATA | LPUART6_DATA => self.serial_input.pop_front().unwrap_or(0).into(),
            CAN0_MCR => {
                let is_off = word & CAN_MDIS != 0;
                let is_frozen = !is_off && word & CAN_FRZ_AND_HALT == CAN_FRZ_AND_HALT;
                (word & !(CAN_NOTRDY | CAN_FRZACK | CAN_LPMACK))
                    | bit(is_off, CAN_LPMACK | CAN_NOTRDY)
                    | bit(is_frozen, CAN_FRZACK | CAN_NOTRDY)
            }
            // COUNTFLAG: every delay is over at once.
            SYST_CSR => word | (1 << 16),
            _ => word,
        };
        word >> (8 * (address % 4))
    }

    pub fn write(&mut self, address: u32, size: u32, value: u32) {
        let shift = 8 * (address % 4);
        let mask = (u32::MAX >> (32 - 8 * size)) << shift;
        let old = self.word(address & !3);
        let new = (old & !mask) | ((value << shift) & mask);
        let new = match address & !3 {
            WDOG_CS => new | WDOG_RCS,
            SWT_CR if old & (SWT_SLK | SWT_HLK) != 0 => old,
            SWT_SR if (old, new) == (0xC520, 0xD928) => {
                self.words.insert(SWT_CR, self.word(SWT_CR) & !SWT_SLK);
                new
            }
            MC_ME_CTL_KEY if (old, new) == (0x5AF0, 0xA50F) => {
                (0..3).for_each(|partition| {
                    self.update_clocks(MC_ME_CTL_KEY + 0x100 + 0x200 * partition)
                });
                new
            }
            CAN0_IFLAG1 => old & !new,
            // The code that transmits a data frame.
            CAN0_MB0_CS if (new >> 24) & 0xF == 0xC => {
                self.words.insert(CAN0_IFLAG1, 1);
                new
            }
            NVIC_ISER..0xE000_E120 => old | new,
            _ => new,
        };
        self.words.insert(address & !3, new);
    }

    /// A partition's clocks follow their gates only if PCONF and PUPD both ask for it.
    fn update_clocks(&mut self, pconf: u32) {
        if self.word(pconf) & self.words.remove(&(pconf + 4)).unwrap_or(0) & 1 != 0 {
            for status in (pconf + 0x10..pconf + 0x20).step_by(4) {
                self.words.insert(status, self.word(status + 0x20));
            }
        }
    }

    pub fn enabled_interrupts(&self) -> Vec<u32> {
        (0..240)
            .filter(|irq| self.word(NVIC_ISER + irq / 32 * 4) & (1 << (irq % 32)) != 0)
            .collect()
    }
}
