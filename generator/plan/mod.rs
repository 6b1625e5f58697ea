//! From the device to the crate's shape.
pub mod variant_names;
pub struct Plan<'a> {
    pub device: &'a crate::model::Device,
    pub interrupts: Vec<PlannedInterrupt<'a>>,
}
pub struct PlannedInterrupt<'a> {
    pub ident: String,
    pub interrupt: &'a crate::model::Interrupt,
}
