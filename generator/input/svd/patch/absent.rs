//! What stands for a patch in a build without svdtools.

use std::path::Path;

use super::Named;
use crate::base::diagnostic::{Error, Finding, Result};

pub struct Patch {
    pub named: Named,
    never: std::convert::Infallible,
}

impl Patch {
    pub fn read(path: &Path, _: &mut Vec<Finding>) -> Result<Self> {
        let error = Error::new("this pacsmith was built without its `patches` feature");
        Err(error.in_file(path).help("build it with its default features"))
    }

    pub fn apply(&self, _: &str) -> Result<String> {
        match self.never {}
    }
}
