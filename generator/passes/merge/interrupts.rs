//! Finds each of the chip's interrupts in the file, by number unless its name is elsewhere.

use super::names::{adopt, free_name};
use crate::base::diagnostic::Finding;
use crate::base::names::run_together;
use crate::base::rules::DIFFERS_FROM_CHIP;
use crate::model::{Device, Interrupt, Text};

pub fn merge(chip: &mut Device, file: &Device, findings: &mut Vec<Finding>) {
    let names = Vec::from_iter(file.interrupts.iter().map(|it| run_together(&it.info.name)));
    let mut moved = Vec::new();
    for own in &mut chip.interrupts {
        let name = run_together(&own.info.name);
        let namesakes = file.interrupts.iter().zip(&names).filter(|(_, it)| **it == name);
        let given = namesakes.map(|(it, _)| it).max_by_key(|it| it.number == own.number);
        if let Some(Interrupt { info, number, .. }) = given.filter(|it| it.number != own.number) {
            let message =
                format!("it is interrupt {number}, and {} in the chip's data", own.number);
            findings.push(DIFFERS_FROM_CHIP.finding(&*info.name, message).at(&info.origin));
            own.number = *number;
            moved.push((*number, own.info.name.clone()));
        }
    }
    // A number belongs to the interrupt that the file has moved there.
    chip.interrupts.retain(|it| {
        let mut arrivals = moved.iter().filter(|(number, _)| *number == it.number).peekable();
        arrivals.peek().is_none() || arrivals.any(|(_, name)| *name == it.info.name)
    });
    let known = chip.interrupts.len();
    for given in &file.interrupts {
        if let Some(own) = chip.interrupts[..known].iter_mut().find(|it| it.number == given.number)
        {
            adopt(&mut own.info, &given.info);
        } else {
            let lister = file.peripherals.iter().find(|it| it.info.name == given.peripheral);
            let owner =
                chip.peripherals.iter().find(|it| Some(it.base) == lister.map(|it| it.base));
            let peripheral = owner.map_or_else(Text::default, |it| it.info.name.clone());
            let mut new = Interrupt { peripheral, ..given.clone() };
            free_name(
                &mut new.info,
                chip.interrupts[..known].iter().map(|it| &it.info),
                run_together,
            );
            chip.interrupts.push(new);
        }
    }
}
