//! Claims about the chip as a whole that cannot be true.

use crate::base::diagnostic::Finding;
use crate::base::rules::{CORE_FEATURE, NO_INTERRUPTS};
use crate::model::{Architecture, Device};

pub fn check(device: &Device, findings: &mut Vec<Finding>) {
    let (name, cpu) = (&*device.info.name, &device.cpu);
    if device.interrupts.is_empty() {
        let message = "no peripheral lists an interrupt";
        findings.push(NO_INTERRUPTS.finding(name, message).at(&device.info.origin));
    }
    let Some(core) = cpu.architecture() else { return };
    let can_have_fpu = matches!(core, Architecture::V7EM | Architecture::V8MMainline);
    let is_minimal = cpu.is_minimal();
    let claims = [
        ("fpuPresent", cpu.fpu == Some(true) && !can_have_fpu, "an FPU"),
        ("mpuPresent", cpu.mpu == Some(true) && is_minimal, "an MPU"),
        ("vtorPresent", cpu.vtor == Some(true) && is_minimal, "VTOR"),
    ];
    for (tag, _, feature) in claims.iter().filter(|(_, is_impossible, _)| *is_impossible) {
        let message = format!("it is true, but a {} cannot have {feature}", cpu.name);
        findings.push(CORE_FEATURE.finding(format!("{name}.{tag}"), message).at(&cpu.origin));
    }
}
