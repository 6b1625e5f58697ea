//! What a change means: between two devices, and between a crate on disk and its inputs.
//!
//! Both compare [`Surface`]s: `diff` makes two from plans, and `check` reads the old one from the
//! crate's record.

mod backstop;
mod change;
mod compare;
pub mod drift;
mod names;
#[cfg(test)]
mod tests;
mod texts;

use semver::Version;
use serde::Serialize;

pub use change::{Change, Class, Item, SPELLING};
pub use names::{abridge, split_instance};

use crate::base::Files;
use crate::base::diagnostic::Result;
use crate::base::timings::Timings;
use crate::config::Config;
use crate::emit;
use crate::model::Device;
use crate::plan::{self, Options};
use crate::view::surface::Surface;
use change::Log;
use texts::Texts;

/// One of the two crates that `diff` compares.
pub struct Side {
    surface: Surface,
    texts: Texts,
    files: Files,
    version: Version,
}

impl Side {
    pub fn of(device: &Device, config: &Config) -> Result<Self> {
        let options = &Options::new(device, config);
        let plan = plan::plan(device, &mut Vec::new());
        Ok(Self {
            surface: Surface::of(&plan, options),
            texts: Texts::of(device, options),
            files: emit::rust::emit(&plan, options, &mut Timings::default())?,
            version: options.package.version.clone(),
        })
    }
}

pub struct Diff {
    /// Sorted by class.
    pub changes: Vec<Change>,
    pub old_version: Version,
}

/// The part of the crate's version that must go up, as semantic versioning names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bump {
    Major,
    Minor,
    Patch,
    None,
}

impl Diff {
    pub fn between(old: &Side, new: &Side) -> Self {
        let mut log = Log::default();
        compare::compare(&old.surface, &new.surface, &mut log);
        old.texts.compare(&new.texts, &mut log);
        backstop::compare(old, new, &mut log);
        Self { changes: log.finish(), old_version: old.version.clone() }
    }

    pub fn worst(&self) -> Option<Class> {
        self.changes.first().map(|change| change.class)
    }

    pub fn bump(&self) -> Bump {
        match self.worst() {
            Some(Class::Silent | Class::Breaking) => Bump::Major,
            Some(Class::Additive) => Bump::Minor,
            Some(Class::Documentation) => Bump::Patch,
            None => Bump::None,
        }
    }

    /// The least version that the new crate needs. To cargo, the first number that is not 0 is the
    /// major one.
    pub fn next_version(&self) -> Version {
        let Version { major, minor, patch, .. } = self.old_version;
        let next = |number: u64| number.saturating_add(1);
        match (self.bump(), major, minor) {
            (Bump::None, ..) => self.old_version.clone(),
            (Bump::Major, 1.., _) => Version::new(next(major), 0, 0),
            (Bump::Major, 0, 1..) | (Bump::Minor, 1.., _) => Version::new(major, next(minor), 0),
            _ => Version::new(major, minor, next(patch)),
        }
    }
}
