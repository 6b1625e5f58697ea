//! The audit of several images of one chip as text and JSON.

use std::path::Path;

use serde_json::{Value, json};

use super::inspect;
use crate::base::text::one_line;
use crate::tools::inspect::{Ensemble, Image, Target};

pub fn text(images: &[(&Path, Image)], target: &Target, ensemble: &Ensemble) -> String {
    let each = images.iter().zip(&ensemble.inspections);
    let mut parts =
        Vec::from_iter(each.map(|((path, image), it)| inspect::details(path, image, target, it)));
    let owners = ensemble.owners.iter().map(|&(block, owner)| {
        let owner = owner.map(|at| one_line(&images[at].0.to_string_lossy()));
        [block.to_owned(), owner.unwrap_or("in none of the images".to_owned())]
    });
    let open = ensemble.inspections.iter().map(|it| it.unchecked.len()).sum::<usize>();
    parts.extend([
        inspect::section("Together", owners),
        inspect::findings_text(&ensemble.findings, &ensemble.unchecked),
        inspect::verdict(ensemble.faults(), open + ensemble.unchecked.len(), "these images"),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub fn json(images: &[(&Path, Image)], target: &Target, ensemble: &Ensemble) -> Value {
    let each = images.iter().zip(&ensemble.inspections);
    let owners = ensemble.owners.iter().map(|&(block, owner)| {
        json!({ "block": block, "file": owner.map(|at| images[at].0.to_string_lossy()) })
    });
    json!({
        "chip": target.chip,
        "faults": ensemble.faults(),
        "findings": ensemble.findings,
        "unchecked": ensemble.unchecked,
        "owners": Vec::from_iter(owners),
        "images": Vec::from_iter(each.map(|((path, image), it)| inspect::json(path, image, target, it))),
    })
}
