//! A mistake in the description of one item, which counts only if no fix mends or removes it.

use std::sync::Arc;

use crate::base::diagnostic::Error;

/// What a mistake leaves unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// A base, an offset or an interrupt's number.
    Place,
    /// A register's size or a field's width.
    Size,
    Access,
    Reset,
    ResetMask,
    WriteEffect,
    ReadEffect,
    WriteConstraint,
    Values,
    /// How the item or its elements are named.
    Name,
    /// What no fix can set, so that the item can only be removed.
    Whole,
}

/// Elements and derived items share the error, so that it is reported once.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub aspect: Aspect,
    pub error: Arc<Error>,
}

impl PartialEq for Flaw {
    fn eq(&self, other: &Self) -> bool {
        self.aspect == other.aspect && Arc::ptr_eq(&self.error, &other.error)
    }
}

/// Nearly every item has none, so this is as small as a pointer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flaws(Option<Arc<Vec<Flaw>>>);

impl Flaws {
    pub fn iter(&self) -> impl Iterator<Item = &Flaw> {
        self.0.iter().flat_map(|flaws| flaws.iter())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn has(&self, aspect: Aspect) -> bool {
        self.iter().any(|flaw| flaw.aspect == aspect)
    }

    /// Adds a flaw, unless it only follows from one that is there.
    pub fn add(&mut self, aspect: Aspect, error: Error) {
        if !self.has(aspect) && !self.has(Aspect::Whole) {
            self.extend([Flaw { aspect, error: Arc::new(error) }]);
        }
    }

    /// Takes over those of another item's flaws whose aspect this item does not give itself.
    pub fn inherit(&mut self, other: &Self, is_given: impl Fn(Aspect) -> bool) {
        let new = other.iter().filter(|flaw| !is_given(flaw.aspect) && !self.has(flaw.aspect));
        self.extend(Vec::from_iter(new.cloned()));
    }

    /// Says whether there was anything to mend.
    pub fn mend(&mut self, aspect: Aspect) -> bool {
        let had_it = self.has(aspect);
        if had_it {
            let others = self.iter().filter(|flaw| flaw.aspect != aspect).cloned();
            self.0 = Some(Arc::new(Vec::from_iter(others))).filter(|others| !others.is_empty());
        }
        had_it
    }
}

impl Extend<Flaw> for Flaws {
    fn extend<T: IntoIterator<Item = Flaw>>(&mut self, flaws: T) {
        flaws.into_iter().for_each(|flaw| Arc::make_mut(self.0.get_or_insert_default()).push(flaw));
    }
}
