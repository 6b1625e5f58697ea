//! What is known about the chip that an image is meant for.

use std::collections::BTreeMap;

use super::span::{self, Span};
use crate::base::diagnostic::{Error, Result};
use crate::base::text;
use crate::config::{self, Config};
use crate::model::{Boot, Device, FLASH_CONFIG_SIZE, Region, RegionKind};
use crate::passes::boot;

pub struct Target {
    /// `None` where no chip was named. Each region is then as large as on any known chip.
    pub chip: Option<String>,
    pub regions: Vec<Region>,
    pub flash_config: Option<u64>,
    /// Where in that field the SVD says that FSEC is.
    pub fsec: Option<u64>,
    /// The start of the flash that programs are linked for.
    pub code_start: u64,
    /// Names by IRQ number; only an SVD gives them.
    pub interrupts: BTreeMap<u64, String>,
}

impl Target {
    pub fn of_device(device: &Device) -> Self {
        let interrupts = device.interrupts.iter();
        let interrupts = interrupts.map(|it| (it.number.into(), it.info.name.to_string()));
        let chip = Some(device.info.name.to_string());
        let mut boot = device.boot.clone();
        // Naming the chip must not hide a fault that is found when none is named.
        let mut fsec = None;
        if boot.flash_config.is_none() && boot::security_registers(device).next().is_some() {
            boot.flash_config = Self::any_known_chip().flash_config;
            let field = boot.flash_config.map_or(0..0, |start| start..start + FLASH_CONFIG_SIZE);
            fsec = boot::security_registers(device).find(|address| field.contains(address));
        }
        Self { interrupts: interrupts.collect(), fsec, ..Self::new(chip, boot) }
    }

    /// A built-in map, with the config's changes to it.
    pub fn of_chip(name: &str, config: &Config) -> Result<Self> {
        if boot::for_chip(name).is_none() {
            let known = boot::known_chips().join(", ");
            let message = format!("no memory map is built in for `{}`", text::one_line(name));
            return Err(Error::new(message).help(format!("choose one of {known}, or use `--svd`")));
        }
        let boot = boot::settle(Some(name), &[], config, &mut Vec::new())?;
        Ok(Self::new(Some(name.to_uppercase()), boot))
    }

    /// With no chip named: the config's map if it gives one, or else any known chip's.
    pub fn unnamed(config: &Config) -> Result<Self> {
        let known = Self::any_known_chip();
        let mut boot = boot::settle(None, &[], config, &mut Vec::new())?;
        if boot.regions.is_empty() {
            return Ok(Self { flash_config: boot.flash_config.or(known.flash_config), ..known });
        }
        // The chip may be a known one all the same, and then its field must not go unchecked.
        let is_in_map =
            |&field: &u64| boot.regions.iter().any(|region| region.shares_sector_with(field));
        boot.flash_config = boot.flash_config.or(known.flash_config.filter(is_in_map));
        Ok(Self::new(Some("the configured chip".to_owned()), boot))
    }

    /// The most that any chip with a built-in map has.
    fn any_known_chip() -> Self {
        let mut all = Boot::default();
        for boot in boot::known_chips().into_iter().filter_map(boot::for_chip) {
            all.flash_config = all.flash_config.or(boot.flash_config);
            all.placement = all.placement.or(boot.placement);
            for region in boot.regions {
                match all.regions.iter_mut().find(|widest| widest.name == region.name) {
                    Some(widest) => {
                        let end = widest.end().max(region.end());
                        widest.start = widest.start.min(region.start);
                        widest.size = end - widest.start;
                    }
                    None => all.regions.push(region),
                }
            }
        }
        all.regions.sort_by_key(|region| region.start);
        Self::new(None, all)
    }

    fn new(chip: Option<String>, boot: Boot) -> Self {
        let code = boot.placement.as_ref().and_then(|placement| boot.region(&placement.code));
        let code = code.or(boot.regions.iter().find(|region| region.kind == RegionKind::Flash));
        let code_start = code.map_or(0, |region| region.start);
        let Boot { regions, flash_config, .. } = boot;
        Self { chip, regions, flash_config, fsec: None, code_start, interrupts: BTreeMap::new() }
    }

    /// Whether all of the span is RAM; `None` where the map cannot tell.
    pub fn in_ram(&self, span: &Span) -> Option<bool> {
        if self.has(RegionKind::Ram) {
            Some(span::without(span, self.spans(RegionKind::Ram)).is_empty())
        } else {
            self.touches(RegionKind::Flash, span).then_some(false)
        }
    }

    /// Whether all of the span is memory; `None` where the map cannot tell.
    pub fn in_memory(&self, span: &Span) -> Option<bool> {
        let is_inside = self.outside(span).is_none();
        let kinds = [RegionKind::Flash, RegionKind::Ram];
        let can_tell = kinds.iter().all(|&kind| self.has(kind))
            || kinds.iter().any(|&kind| self.touches(kind, span));
        can_tell.then_some(is_inside)
    }

    /// The first part of the span that no region holds.
    pub fn outside(&self, span: &Span) -> Option<Span> {
        span::without(span, self.regions.iter().map(span_of)).into_iter().next()
    }

    fn spans(&self, kind: RegionKind) -> impl Iterator<Item = Span> {
        self.regions.iter().filter(move |region| region.kind == kind).map(span_of)
    }

    fn has(&self, kind: RegionKind) -> bool {
        self.spans(kind).next().is_some()
    }

    fn touches(&self, kind: RegionKind, span: &Span) -> bool {
        self.spans(kind).any(|region| span::common(&region, span).is_some())
    }

    /// The end of a sentence about memory that is not there.
    pub fn scope(&self) -> String {
        match &self.chip {
            Some(chip) => format!(" on {chip}"),
            None => " on any chip whose map is built in".to_owned(),
        }
    }

    /// Why an image that passes may still not fit.
    pub fn doubt(&self) -> Option<String> {
        let Some(chip) = &self.chip else {
            let reason = "no chip was named, so the image was held against the largest of the \
                built-in maps; name the chip with `--chip` or `--svd`";
            return Some(reason.to_owned());
        };
        let missing = match (self.has(RegionKind::Flash), self.has(RegionKind::Ram)) {
            (true, true) => return None,
            (true, false) => "RAM",
            (false, true) => "flash",
            (false, false) => "flash and RAM",
        };
        Some(format!(
            "pacsmith does not know the {missing} of {chip}, and so not whether the stack, the \
             sections and the tables' ranges lie in it; give it under [memory] in {}",
            config::FILE_NAME
        ))
    }
}

pub fn span_of(region: &Region) -> Span {
    region.start..region.end()
}
