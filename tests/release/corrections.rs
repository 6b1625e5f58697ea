//! The released facts that were wrong, and were changed on purpose: corrections.toml.

use std::collections::{BTreeMap, BTreeSet};

use pacsmith_test_support::{read, root};
use serde::Deserialize;

use crate::facts::Break;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Corrections {
    #[serde(default)]
    correction: Vec<Correction>,
}

#[derive(Deserialize)]
struct Correction {
    reason: String,
    /// A heading in docs/upgrading.md.
    upgrade: String,
    /// For each subject, the names of facts with what they are now.
    #[serde(flatten)]
    subjects: BTreeMap<String, BTreeMap<String, String>>,
}

impl Corrections {
    pub fn committed() -> Self {
        Self::parse(&read(&root().join("tests/release/corrections.toml")))
    }

    pub fn parse(text: &str) -> Self {
        toml::from_str(text).unwrap_or_else(|error| panic!("corrections.toml: {error}"))
    }

    /// Fails on a break that is not listed with its new value, and on a line that excuses none.
    /// `breaks` are all those of the subject, each with its release.
    pub fn judge(&self, subject: &str, breaks: &[(&str, Break)]) -> Result<(), String> {
        let tables = self.correction.iter().filter_map(|entry| entry.subjects.get(subject));
        let listed = BTreeSet::from_iter(tables.flatten());
        let found = BTreeSet::from_iter(breaks.iter().map(|(_, it)| (&it.name, &it.now)));
        let mut text = String::new();
        for (release, Break { name, was, now }) in breaks {
            if !listed.contains(&(name, now)) {
                text += &format!("{subject}: {name}\n  in {release}: {was}\n  now: {now}\n");
            }
        }
        if !text.is_empty() {
            text += "\nIf the release was wrong, add these lines to an entry of \
                tests/release/corrections.toml:\n\n";
            text += &format!("[correction.{subject}]\n");
            for (name, now) in found.difference(&listed) {
                text += &format!("{name:?} = {now:?}\n");
            }
        }
        for (name, now) in listed.difference(&found) {
            text += &format!("corrections.toml: {subject}: {name:?} = {now:?} excuses nothing\n");
        }
        if text.is_empty() { Ok(()) } else { Err(text) }
    }

    /// Fails on an entry without a reason, a fact, or a step in the `guide`.
    pub fn check_entries(&self, guide: &str, subjects: &[&str]) -> Result<(), String> {
        for Correction { reason, upgrade, subjects: named } in &self.correction {
            let heading = format!("### {upgrade}");
            let mut step = guide.lines().skip_while(|line| *line != heading).skip(1);
            let fault = if reason.trim().is_empty() {
                "has no reason".to_owned()
            } else if step.find(|line| !line.is_empty()).is_none_or(|line| line.starts_with('#')) {
                format!("needs a step under `{heading}` in docs/upgrading.md")
            } else if named.values().all(BTreeMap::is_empty) {
                "excuses nothing".to_owned()
            } else if let Some(name) = named.keys().find(|name| !subjects.contains(&name.as_str()))
            {
                format!("names `{name}`, which is none of {subjects:?}")
            } else {
                continue;
            };
            return Err(format!("corrections.toml: {upgrade:?} {fault}"));
        }
        Ok(())
    }
}
