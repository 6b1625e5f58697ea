//! NXP's two releases of the S32K144, which both call themselves version 1.6.

use std::sync::LazyLock;

use pacsmith_test_support::{Run, pacsmith, read, run, vendor_svd};
use serde_json::Value;

use super::{PATHS, Project, VALUES, columns, items};

fn update(format: &str) -> Run {
    let (old, new) = (vendor_svd("S32K144-2017"), vendor_svd("S32K144"));
    run(pacsmith!("diff", old, new, "--format", format)).exited(1)
}

static REPORT: LazyLock<Value> = LazyLock::new(|| update("json").json());

#[test]
fn the_report_is_short() {
    let report = update("text").stdout;
    assert!(report.lines().count() <= 150);
    insta::assert_snapshot!("update", report);
    assert!(items(&REPORT, "silent", "unexplained").is_empty());
}

#[test]
fn eleven_reset_values_changed() {
    let resets = columns(&items(&REPORT, "silent", "reset-value"), VALUES);
    assert_eq!(resets.len(), 11, "{resets:?}");
    assert!(resets.contains(&"PORTA.PCR5 0x701 0x713".to_owned()));
}

#[test]
fn two_fields_were_narrowed() {
    let masks = columns(&items(&REPORT, "silent", "mask"), VALUES);
    assert_eq!(masks, ["MSCM.OCMDR0.OCM1 0xF0 0x30", "MSCM.OCMDR1.OCM1 0xF0 0x30"]);
}

#[test]
fn nine_fields_are_gone_and_fifteen_are_new() {
    let gone = |class| items(&REPORT, class, "field-removed").len();
    assert_eq!(gone("silent") + gone("breaking"), 9);
    assert_eq!(items(&REPORT, "additive", "field-added").len(), 15);
}

#[test]
fn one_interrupt_is_new() {
    let added = columns(&items(&REPORT, "additive", "interrupt-added"), &["new_path", "new_value"]);
    assert_eq!(added, ["Interrupt::SWI 64"]);
}

#[test]
fn the_ram_of_can1_and_can2_was_halved() {
    let mut lost = columns(&items(&REPORT, "silent", "array-shortened"), VALUES);
    lost.retain(|item| item.starts_with("CAN"));
    let upper_half = |can| (64..128).map(move |n| format!("{can}.EmbeddedRAM{n} 128 64"));
    assert_eq!(lost, Vec::from_iter(upper_half("CAN1").chain(upper_half("CAN2"))));
}

#[test]
fn hundreds_of_renames_are_one_line() {
    let renames = columns(&items(&REPORT, "breaking", "register-renamed"), PATHS);
    assert_eq!(renames.len(), 128 + 64 + 64);
    assert!(renames.contains(&"CAN2.embeddedram(63) CAN2.ramn(63)".to_owned()));
    let changes = REPORT["changes"].as_array().unwrap();
    assert_eq!(changes.iter().filter(|change| change["kind"] == "register-renamed").count(), 1);
}

/// The text with each run of neighbouring `<tag>` elements in reverse order.
fn reversed(text: &str, tag: &str) -> String {
    let close = format!("</{tag}>");
    let (mut result, mut run) = (String::new(), Vec::new());
    for piece in text.split_inclusive(&close) {
        let start = [" ", ">"].iter().filter_map(|end| piece.find(&format!("<{tag}{end}"))).min();
        let (between, element) = piece.split_at(start.unwrap_or(piece.len()));
        if !between.trim().is_empty() {
            result.extend(run.drain(..).rev().chain([between]));
        }
        run.push(element);
    }
    result
}

#[test]
#[ignore = "slow"]
fn a_reordered_copy_reports_nothing() {
    let (project, svd) = (Project::new(), vendor_svd("S32K144"));
    let tags = ["enumeratedValue", "field", "register", "interrupt", "peripheral"];
    let copy = tags.iter().fold(read(&svd), |text, tag| reversed(&text, tag));
    assert!(copy.find("<name>LPUART2<") < copy.find("<name>LPUART0<"));
    project.write("copy.svd", &copy);
    let report = project.pacsmith(&["diff", svd.to_str().unwrap(), "copy.svd"]).succeeded();
    assert_eq!(report.stdout, "No changes.\n\nVersion bump: none\n");
}

#[test]
fn the_record_stays_small() {
    let project = Project::new();
    project
        .pacsmith(&["generate", vendor_svd("S32K144").to_str().unwrap(), "-o", "pac"])
        .succeeded();
    let record = read(&project.path("pac/pacsmith-record.json"));
    assert!(record.lines().count() < 3100 && record.len() < 340_000);
}
