//! Which findings a run passes on, for the command and the library alike.

use std::collections::BTreeSet;

use super::load::Loaded;
use crate::base::diagnostic::{Finding, Level};
use crate::base::rules::UNMARKED_ONE_TO_CLEAR;
use crate::base::text::count;
use crate::config::Config;

const MOST_URGENT: usize = 10;

/// A line for each finding that the config does not allow. Where there are more than `most`
/// ordinary warnings, one line counts them all.
pub fn warnings(loaded: &Loaded, config: &Config, most: usize) -> Vec<(Level, String)> {
    let open = loaded.findings.iter().filter(|finding| !config.lint.allows(finding.rule));
    let (unmarked, open): (Vec<_>, Vec<_>) =
        open.partition(|finding| finding.rule == UNMARKED_ONE_TO_CLEAR.id);
    let is_urgent = |it: &&Finding| it.level == Level::Note || it.rule.starts_with("core-");
    let (mut shown, mut counted): (Vec<_>, Vec<_>) = open.into_iter().partition(is_urgent);
    // Notes say how to get more out of the file, so they come first and are never cut off.
    shown.sort_by_key(|finding| finding.level);
    counted.extend(shown.split_off(shown.len().min(MOST_URGENT)));
    if counted.len() <= most {
        shown.append(&mut counted);
    }
    // These come by the hundred, and must not crowd the others out.
    counted.extend(unmarked);

    let mut lines = Vec::from_iter(shown.iter().map(|it| (it.level, it.describe(&loaded.path))));
    if !counted.is_empty() {
        let rules: BTreeSet<&str> = counted.iter().map(|finding| finding.rule).collect();
        let (problems, rules) = (count(counted.len(), "problem"), Vec::from_iter(rules).join(", "));
        let path = loaded.path.display();
        let line = format!("{problems} in {path} ({rules}); `pacsmith lint` shows them");
        lines.push((Level::Warning, line));
    }
    lines
}
