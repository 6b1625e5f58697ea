//! The result of `check`, as text and as JSON.

use serde_json::{Value, json};

use super::diff::{changes_json, sections};
use crate::base::text::{count, printable};
use crate::output::{Change, RECORD_FILE};
use crate::tools::diff::drift::{Cause, Drift, DriftedFile, OWN_VERSION};

/// How many changes of each class the text lists.
const MOST_CHANGES: usize = 40;

pub fn text(drift: &Drift, folder: &str, repair: &str) -> String {
    let mut paragraphs = Vec::new();
    if drift.files.is_empty() {
        paragraphs.push(format!("{folder} is up to date.\n"));
    } else {
        let files = count(drift.files.len(), "file");
        paragraphs
            .push(format!("{folder} is not what `pacsmith generate` would write: {files}.\n"));
        paragraphs.push(drift.files.iter().map(row).collect());
        paragraphs.extend(drift.causes().into_iter().map(|cause| explanation(cause, drift)));
        paragraphs.extend(api_changes(drift));
        paragraphs.extend(drift.files.iter().filter_map(|file| file.diff.clone()));
    }
    if !drift.unknown_files.is_empty() {
        let rows: String = drift.unknown_files.iter().map(|path| format!("  {path}\n")).collect();
        paragraphs.push(format!("pacsmith did not write these, and leaves them alone:\n{rows}"));
    }
    if !drift.files.is_empty() {
        paragraphs.push(format!("To repair it, run:\n  {repair}\n"));
    }
    printable(&paragraphs.join("\n")).into_owned()
}

pub fn json(drift: &Drift, folder: &str, repair: &str) -> Value {
    json!({
        "output": folder,
        "up_to_date": drift.files.is_empty(),
        "causes": drift.causes(),
        "generated_by": drift.generated_by,
        "changes": drift.changes.as_deref().map(changes_json),
        "files": drift.files,
        "unknown_files": drift.unknown_files,
        "repair": (!drift.files.is_empty()).then_some(repair),
    })
}

fn api_changes(drift: &Drift) -> Option<String> {
    let causes = drift.causes();
    if !causes.contains(&Cause::Inputs) && !causes.contains(&Cause::PacsmithVersion) {
        return None;
    }
    Some(match drift.changes.as_deref().map(|changes| sections(changes, MOST_CHANGES)) {
        None => "The record has no API that this version can compare.\n".to_owned(),
        Some(sections) if sections.is_empty() => {
            "No register, field or interrupt changes its name, place or behaviour.\n".to_owned()
        }
        Some(sections) => format!("Regenerating changes the API:\n\n{}\n", sections.trim_end()),
    })
}

fn row(file: &DriftedFile) -> String {
    let status = match file.status {
        Change::Missing => "missing",
        Change::Changed => "changed",
        Change::LineEnds => "line ends",
        Change::Stale => "stale",
    };
    let note = match (file.causes.contains(&Cause::HandEdit), file.status) {
        (false, _) => "",
        (true, Change::Missing) => " (deleted by hand)",
        (true, _) => " (edited by hand)",
    };
    format!("  {status:<10}{}{note}\n", file.path)
}

fn explanation(cause: Cause, drift: &Drift) -> String {
    match (cause, &drift.record_fault) {
        (Cause::Inputs, _) => {
            "The SVD, a fix or a setting has changed since the crate was generated.\n".to_owned()
        }
        (Cause::PacsmithVersion, _) => format!(
            "A different pacsmith version wrote the crate: {}, and this is {OWN_VERSION}.\n",
            drift.generated_by.as_deref().unwrap_or_default()
        ),
        (Cause::HandEdit, _) => "A hand edit is undone by regenerating. To keep the change, put \
                                 it in a fix file or in pacsmith.toml.\n"
            .to_owned(),
        (Cause::LineEnds, _) => "Line ends have been changed to CRLF, as git does with \
                                 core.autocrlf. Commit the crate's .gitattributes to prevent it.\n"
            .to_owned(),
        (Cause::NoRecord, Some(fault)) => format!("The cause is not known: {fault}\n"),
        (Cause::NoRecord, None) => {
            format!("There is no {RECORD_FILE}: the crate was never generated here, or lost it.\n")
        }
    }
}
