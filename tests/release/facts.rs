//! What a program can rely on, as lines of text, and the comparison of two such lists.
//!
//! ```text
//! [lpit::Msr] +3
//! tif0 = const fn(self) -> bool ; reads 0x1
//! ```
//!
//! The owner `lpit::Msr` has a member `tif0` with two values, each of which must stay. It also has
//! the members of the section `[+3]`, which it shares with many other owners.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// What stands in place of the values of a member that is gone.
pub const LOST: &str = "lost";
/// The value of a member of which only the presence counts.
pub const PRESENT: &str = "present";
const SEPARATOR: &str = " ; ";
/// How many owners must have a line for it to be stored only once.
const COMMON: usize = 30;

type Members = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(BTreeMap<String, Members>);

/// A released fact that no longer holds.
#[derive(Debug)]
pub struct Break {
    /// `owner: member`
    pub name: String,
    pub was: String,
    pub now: String,
}

impl Facts {
    pub fn add(&mut self, owner: &str, member: impl Into<String>, value: impl Into<String>) {
        let members = self.0.entry(owner.to_owned()).or_default();
        members.entry(member.into()).or_default().insert(value.into());
    }

    pub fn values(&self, owner: &str, member: &str) -> Option<&BTreeSet<String>> {
        self.0.get(owner)?.get(member)
    }

    pub fn has_owner(&self, owner: &str) -> bool {
        self.0.contains_key(owner)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|owner, _| keep(owner));
    }

    /// Those of these facts that do not hold in `today`, which may have any number of others.
    pub fn breaks(&self, today: &Self) -> Vec<Break> {
        let mut breaks = Vec::new();
        for (owner, members) in &self.0 {
            for (member, was) in members {
                let now = today.values(owner, member);
                if !was.iter().all(|was| now.into_iter().flatten().any(|now| keeps(was, now))) {
                    let now = now.map_or(LOST.to_owned(), joined);
                    breaks.push(Break {
                        name: format!("{owner}: {member}"),
                        was: joined(was),
                        now,
                    });
                }
            }
        }
        breaks
    }

    pub fn parse(text: &str) -> Self {
        let (mut facts, mut owner) = (Self::default(), "");
        for line in text.lines().filter(|line| !line.is_empty()) {
            if let Some((name, shared)) = line.strip_prefix('[').and_then(|it| it.rsplit_once(']'))
            {
                owner = name;
                if !shared.is_empty() {
                    facts.0.insert(owner.to_owned(), facts.0[shared.trim()].clone());
                }
            } else {
                let (member, values) = line.split_once(" = ").unwrap_or_else(|| panic!("{line}"));
                values.split(SEPARATOR).for_each(|value| facts.add(owner, member, value));
            }
        }
        facts.retain(|owner| !owner.starts_with('+'));
        facts
    }
}

/// Whether what relied on `was` works with `now`: it may have become `const`, or lost its `cfg`.
fn keeps(was: &str, now: &str) -> bool {
    let unconditional = was.split(" if ").next().unwrap_or(was);
    let allowed = [was, unconditional];
    was == PRESENT
        || allowed.contains(&now)
        || now.strip_prefix("const ").is_some_and(|now| allowed.contains(&now))
}

fn joined(values: &BTreeSet<String>) -> String {
    Vec::from_iter(values.iter().map(String::as_str)).join(SEPARATOR)
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = |members: &Members| -> Vec<String> {
            members.iter().map(|(name, values)| format!("{name} = {}\n", joined(values))).collect()
        };
        let mut uses = BTreeMap::<String, usize>::new();
        for line in self.0.values().flat_map(lines) {
            *uses.entry(line).or_default() += 1;
        }
        let (mut sections, mut owners) = (Vec::new(), String::new());
        for (owner, members) in &self.0 {
            let (shared, own): (String, String) =
                lines(members).into_iter().partition(|line| uses[line] >= COMMON);
            if !shared.is_empty() && !sections.contains(&shared) {
                writeln!(f, "[+{}]\n{shared}", sections.len())?;
                sections.push(shared.clone());
            }
            let number = sections.iter().position(|section| *section == shared);
            let link = number.map(|number| format!(" +{number}")).unwrap_or_default();
            owners += &format!("[{owner}]{link}\n{own}");
        }
        f.write_str(&owners)
    }
}
