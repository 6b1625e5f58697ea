//! Whether several images can share one chip.

use std::path::Path;

use super::span::{self, Span};
use super::{Audit, Finding, Image, Inspection, Target, Unchecked};
use crate::base::diagnostic::Level;

/// Several images, each by itself, and what holds only for them together.
pub struct Ensemble {
    pub inspections: Vec<Inspection>,
    /// Each of the chip's blocks by name, and the image that supplies it.
    pub owners: Vec<(&'static str, Option<usize>)>,
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
}

impl Ensemble {
    pub fn faults(&self) -> usize {
        let own = self.findings.iter().filter(|finding| finding.level == Level::Error).count();
        own + self.inspections.iter().map(Inspection::faults).sum::<usize>()
    }
}

pub fn inspect_together(images: &[(&Path, Image)], target: &Target) -> Ensemble {
    let mut inspections =
        Vec::from_iter(images.iter().map(|(_, image)| super::inspect(image, target)));
    let mut audit = Audit { image: &images[0].1, target, findings: vec![], unchecked: vec![] };
    for (at, (path, image)) in images.iter().enumerate() {
        for (earlier_path, earlier) in &images[..at] {
            let subject = format!("{} and {}", earlier_path.display(), path.display());
            check_pair(&mut audit, &subject, earlier, image);
        }
    }
    if target.boot.erase_sector.is_none() {
        audit.skip(
            "erase-sectors",
            "pacsmith does not know how much of this chip's flash is erased at once",
        );
    }
    let mut owners = Vec::new();
    for (kind, block) in &target.boot.blocks {
        let owner = images
            .iter()
            .position(|(_, image)| shared(image.spans(), [block.sector()].into_iter()).is_some());
        owners.push((kind.name(), owner));
        // The others have no block to check, and need none.
        for (_, other) in
            inspections.iter_mut().enumerate().filter(|(at, _)| owner.is_some_and(|it| it != *at))
        {
            other.unchecked.retain(|it| it.check != kind.id());
        }
    }
    Ensemble { inspections, owners, findings: audit.findings, unchecked: audit.unchecked }
}

/// The first addresses that two sorted lists of spans have in common.
fn shared(a: impl Iterator<Item = Span>, b: impl Iterator<Item = Span>) -> Option<Span> {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    loop {
        let (left, right) = (a.peek()?, b.peek()?);
        if let Some(both) = span::common(left, right) {
            return Some(both);
        }
        if left.end <= right.end {
            a.next()
        } else {
            b.next()
        };
    }
}

fn check_pair(audit: &mut Audit, subject: &str, a: &Image, b: &Image) {
    if let Some(both) = shared(a.spans(), b.spans()) {
        return audit.error("images-overlap", subject, format!("both fill {}", span::show(&both)));
    }
    let Some(size) = audit.target.boot.erase_sector else { return };
    let sectors = |image: &Image| {
        span::merged(
            image.spans().map(|it| it.start - it.start % size..it.end.next_multiple_of(size)),
        )
        .into_iter()
    };
    if let Some(both) = shared(sectors(a), sectors(b)) {
        let message = format!(
            "both have bytes in the erase sector {}, so flashing one erases a part of the other",
            span::show(&both)
        );
        audit.error("shared-erase-sector", subject, message);
    }
}
