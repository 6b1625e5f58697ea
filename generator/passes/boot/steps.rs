//! A family's reset sequence, with its MPU regions fitted to the chip's memory.

use std::ops::Range;

use crate::chips::{FamilyStep, KnownRegion, Protection};
use crate::model::arm::mpu::{self, MemoryType};
use crate::model::{Region, Step};

/// A region spans the chip's memory of those names and not only the program's share of it, so that
/// a bootloader can reach its application. Memory that the user has added gets regions too.
pub fn resolve(steps: &[FamilyStep], known: &[KnownRegion], configured: &[Region]) -> Vec<Step> {
    let last = steps.iter().rposition(|step| matches!(step, FamilyStep::MpuRegion { .. }));
    let (mut resolved, mut covered) = (Vec::new(), Vec::new());
    for (at, step) in steps.iter().enumerate() {
        let Protection { covers, memory } = match step {
            FamilyStep::Plain(step) => {
                resolved.push(*step);
                continue;
            }
            FamilyStep::MpuRegion { mpu_region } => mpu_region,
        };
        let all = known.iter().map(|known| &known.region).chain(configured);
        let named = all.filter(|it| covers.contains(&it.name) && it.size > 0).map(Region::span);
        let span = named.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        if let Some(span) = span.or(covers.is_empty().then_some(0..1 << 32)) {
            resolved.extend(writes(span, *memory, &mut covered));
        }
        for region in configured.iter().filter(|_| Some(at) == last) {
            // The first region is the background, which covers everything.
            let mut spans = covered.iter().skip(1);
            if !spans.any(|it| it.start <= region.start && region.end() <= it.end) {
                resolved.extend(writes(region.span(), MemoryType::Uncached, &mut covered));
            }
        }
    }
    resolved
}

/// The stores that set up the next region, if the MPU has one left.
fn writes(span: Range<u64>, memory: MemoryType, covered: &mut Vec<Range<u64>>) -> Vec<Step> {
    let number = covered.len() as u64;
    let values = [mpu::RBAR, mpu::RASR].into_iter().zip(mpu::region(number, &span, memory));
    covered.push(span);
    let values = values.filter(|_| number < mpu::MOST_REGIONS);
    values.map(|(address, value)| Step::Write { address, value }).collect()
}
