//! `[lint]` in the config: which rules are allowed, and which denied.

use serde::Deserialize;

use crate::base::diagnostic::{Level, Rule};
use crate::base::rules;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Lists")]
pub struct LintConfig(Lists);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lists {
    allow: Vec<Rule>,
    deny: Vec<Rule>,
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An error from inside the visitor is placed at the id, and not at the start of its list.
        struct Visitor;
        impl serde::de::Visitor<'_> for Visitor {
            type Value = Rule;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("the id of a lint rule")
            }

            fn visit_str<E: serde::de::Error>(self, id: &str) -> Result<Rule, E> {
                rules::find(id).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Visitor)
    }
}

impl TryFrom<Lists> for LintConfig {
    type Error = String;

    fn try_from(lists: Lists) -> Result<Self, String> {
        match lists.allow.iter().find(|rule| lists.deny.contains(rule)) {
            Some(Rule { id, .. }) => Err(format!("`{id}` is both allowed and denied")),
            None => Ok(Self(lists)),
        }
    }
}

impl LintConfig {
    pub fn allows(&self, rule: Rule) -> bool {
        self.0.allow.contains(&rule)
    }

    pub fn level_of(&self, rule: Rule) -> Level {
        if self.0.deny.contains(&rule) { Level::Error } else { rule.level }
    }
}
