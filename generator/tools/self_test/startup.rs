//! The sections in which the self-test puts a static, to see that start-up initialises them.

use crate::model::{Region, StackPlace};
use crate::plan::{Contents, Startup};

/// What the self-test's statics and stack take of a region, with room to spare.
const OWN_RAM: u64 = 2048;

/// The entries of the start-up tables.
#[derive(Default)]
pub struct Sections<'a> {
    pub witnessed: Vec<(&'a str, Contents)>,
    /// Those that stay empty, each with the reason.
    pub empty: Vec<(&'a str, &'static str)>,
}

pub fn sections(Startup { boot, placement, sections, .. }: &Startup) -> Sections<'_> {
    let region = |name: &str| boot.regions.iter().find(|it| it.name == name);
    let has_room = |place: &&StackPlace| {
        region(&place.region).is_some_and(|it| it.size >= place.least_size + OWN_RAM)
    };
    // The last place has the fewest regions under it.
    let stack = placement.stack.iter().rfind(has_room).or(placement.stack.first());
    let obstacle = |Region { name, fill, size, .. }: &Region| match () {
        () if *name == placement.data => None,
        () if !fill => Some("start-up does not fill this RAM, so it may hold data or need set-up"),
        () if stack.is_some_and(|place| place.above.contains(name)) => {
            Some("the stack needs this RAM to be empty")
        }
        () => (*size < 256).then_some("this RAM is too small"),
    };
    let mut found = Sections::default();
    found.witnessed.push((".data", Contents::Copied));
    found.empty.push((".ram_vector_table", "only the feature `vector-table-in-ram` uses it"));
    for section in sections {
        if !matches!(section.contents, Contents::Uninitialised | Contents::Constants) {
            match region(&section.region).and_then(obstacle) {
                Some(reason) => found.empty.push((&section.name, reason)),
                None => found.witnessed.push((&section.name, section.contents)),
            }
        }
    }
    found
}
