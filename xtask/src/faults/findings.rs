//! What a check has reported, and whether that is about a site.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fault::Name;

#[derive(Debug, Default)]
pub struct Finding {
    /// The code that `verify` has run, or a line of the self-test's.
    pub source: String,
    /// The interrupt that it is about, by its true number.
    pub irq: Option<u64>,
}

/// Every difference in a report of `verify`.
pub fn of_verify(report: &Value) -> Vec<Finding> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut findings = Vec::new();
    for row in ["table", "core"].iter().flat_map(|part| list(&report[part]["rows"])) {
        let irq = text(&row["documented"]).parse().ok().filter(|_| row["kind"] == "irq");
        if row["status"] == "differed" {
            let found = list(&row["found"]).into_iter();
            findings.extend(found.map(|it| Finding { source: text(&it["source"]), irq }));
        } else if row["status"] == "absent" {
            findings.push(Finding { source: text(&row["detail"]), irq: None });
        }
    }
    let aspects = report["behaviour"].as_object().into_iter().flat_map(|all| all.values());
    for row in aspects.flat_map(|aspect| list(&aspect["rows"])) {
        let source = text(&row["source"]);
        let is_number = source.starts_with("Interrupt") || source == "the vector table";
        let irq = text(&row["expected"]).parse().ok().filter(|_| is_number);
        findings.push(Finding { source, irq });
    }
    findings
}

/// Every failure of start-up in a report of the self-test. A line that only says that a file has
/// been edited is none.
pub fn of_self_test(report: &str) -> Vec<Finding> {
    let failures = report.lines().filter_map(|line| line.strip_prefix("FAILED: "));
    let failures = failures.filter(|line| line.contains("start-up") || line.contains(" table"));
    failures.map(|line| Finding { source: line.to_owned(), irq: None }).collect()
}

impl Finding {
    /// `handles` has the handle that each constant is, and that each accessor of a cluster gives.
    pub fn names(&self, name: &Name, handles: &BTreeMap<String, String>) -> bool {
        let (source, mut steps) = (&*self.source, self.source.split('.'));
        match name {
            Name::Constant(constant) => source == constant,
            Name::Method(wanted) => {
                let mut handle = steps.next().and_then(|constant| handles.get(constant));
                steps.any(|step| {
                    let step = step.split('(').next().unwrap_or(step);
                    let Some(method) = handle.map(|it| format!("{it}::{step}")) else {
                        return false;
                    };
                    handle = handles.get(&method);
                    method == *wanted
                })
            }
            Name::Code(start) => source.strip_prefix(start).is_some_and(|rest| {
                start.ends_with([':', ' ']) || rest.is_empty() || rest.starts_with('(')
            }),
            Name::Irq(number) => self.irq == Some(*number),
            Name::Core(items) => {
                let rest = source.strip_prefix("nvic::").or(source.strip_prefix("scb::"));
                let item = rest.and_then(|rest| rest.split(['(', ':']).next());
                item.is_some_and(|item| items.iter().any(|it| it == item))
            }
            Name::Entry(entry) => {
                format!(" {} ", source.replace([':', ','], " ")).contains(&format!(" {entry} "))
            }
        }
    }
}
