//! Any LPUART, receiving by DMA.

use core::ops::Deref;

use pac::dma::Descriptor;
use pac::lpuart::Lpuart;
use pac::{DMA, Interrupt};

use crate::pins::{Carries, Rx, Tx};
use crate::{CLOCK, CLOCK_HZ, Stuck};

pub struct Uart(Lpuart);

impl Uart {
    pub fn new<I: Deref<Target = Lpuart>>(
        instance: I,
        rx: impl Carries<I, Rx>,
        tx: impl Carries<I, Tx>,
        baud: u32,
    ) -> Result<Self, Stuck> {
        rx.connect()?;
        tx.connect()?;
        instance.clock_gate().enable_from(CLOCK)?;
        instance.baud().write(|r| r.with_sbr((CLOCK_HZ / 16 / baud) as u16));
        instance.ctrl().write(|r| r.with_re(true).with_te(true));
        Ok(Self(*instance))
    }

    pub fn interrupts(&self) -> &'static [Interrupt] {
        self.0.interrupts()
    }

    pub fn send(&self, byte: u8) {
        while !self.0.stat().read().tdre() {}
        self.0.data().write(|r| r.with_data(byte.into()));
    }

    /// Fills the buffer over and over.
    ///
    /// # Safety
    ///
    /// The engine writes to the buffer from now on: it must stay, and nothing may refer to it.
    pub unsafe fn receive_into(&self, channel: usize, buffer: *mut [u8]) -> Result<(), Stuck> {
        let (empty, length) = (Descriptor::ZERO, buffer.len() as u16);
        let descriptor = empty
            .with_saddr(empty.saddr().with_saddr(self.0.data().as_ptr() as u32))
            .with_daddr(empty.daddr().with_daddr(buffer.cast::<u8>() as u32))
            .with_doff(empty.doff().with_doff_signed(1))
            .with_nbytes_mlno(empty.nbytes_mlno().with_nbytes(1))
            .with_citer_elinkno(empty.citer_elinkno().with_citer(length))
            .with_biter_elinkno(empty.biter_elinkno().with_biter(length))
            .with_dlastsga(empty.dlastsga().with_dlastsga_signed(-i32::from(length)));
        DMA.tcd(channel).load(&descriptor);

        let request = self.0.rx_request().expect("every LPUART has a request");
        request.multiplexer().clock_gate().enable()?;
        request.multiplexer().chcfg(channel).write(|r| r.with_request(request).with_enbl(true));
        DMA.erq().modify(|r| r.with_erq(channel, true));
        self.0.baud().modify(|r| r.with_rdmae(true));
        Ok(())
    }
}
