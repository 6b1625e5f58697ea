//! Which register a row is about, when the names differ and when the address is wrong.

use pacsmith_test_support::{generate, pacsmith, root, run, sample_svd};

use super::{check_rows, counts, file, sample, table, verify_sample};

#[test]
fn other_names_are_matched_by_address() {
    let rows = "\
base,OVEN_B,,,0x40001000
address,OVEN_B,CONTROL,,0x40001000
width,OVEN_B,CONTROL,,32
mask,OVEN_B,CONTROL,WARMTH,0x1F0
address,RACK0,TRAY[1].SIZE,,0x40002054
irq,,,OVEN_B_IRQ,5
";
    check_rows("other-names", rows)
        .succeeded()
        .printed("6 agreed, 0 differed, 0 excused, 0 absent")
        .printed("Verification passed.");
}

#[test]
fn a_wrong_address_does_not_pass_by_landing_on_another_register() {
    let cases = [
        ("address,KILN0,STAT,,0x40000008\n", "but KILN0.stat() has 0x40000004"),
        ("address,KILN0,STAT,,0x40001004\n", "but KILN0.stat() has 0x40000004"),
        ("address,RACK0,SHELF[1],,0x40002008\n", "but RACK0.shelf(1) has 0x40002004"),
        ("address,KILN0,STATUS,,0x40001004\n", "address KILN0.STATUS is absent"),
        ("address,KILN0,STAT,,0x40000004\naddress,KILN0,ALARM,,0x40000004\n", "ALARM is absent"),
        ("base,KILN0,,,0x40001000\n", "but KILN0 has 0x40000000"),
        ("base,IP_KILN0,,,0x40001000\n", "but KILN0 has 0x40000000"),
        ("irq,,,KILN0,5\n", "documented 5, but Interrupt::KILN0 has 0"),
        ("mask,KILN0,CTRL,FUEL,0x3000\n", "but kiln::Ctrl::fuel has 0x00000006"),
    ];
    for (at, (rows, finding)) in cases.into_iter().enumerate() {
        check_rows(&format!("landing-{at}"), rows).exited(1).printed(finding);
    }
}

#[test]
fn two_swapped_elements_are_not_taken_for_another_numbering() {
    let row = |(n, slot): (usize, u32)| {
        format!("address,RACK0,SHELF[{n}],,{:#x}\n", 0x4000_2000 + 4 * slot)
    };
    let rows: String = [0, 2, 1, 3, 4, 5].into_iter().enumerate().map(row).collect();
    check_rows("swapped", &rows)
        .exited(1)
        .printed("4 agreed, 2 differed")
        .printed("Verification failed.");
}

#[test]
fn what_is_absent_fails_and_the_report_says_what_there_is() {
    let rows = "\
base,DRYER,,,0x40003100
address,KILN0,STATE,,0x40000020
width,KILN0,STATE,,32
mask,KILN0,CTRL,LID,0x00100000
mask,KILN0,CTRL,LOW_HEAT,0x30
irq,,,KILN2,9
";
    check_rows("absent", rows)
        .exited(1)
        .printed("absent.csv:2: base DRYER is absent: documented 0x40003100, but no peripheral has this name or base; the nearest is RACK1 at 0x40003000")
        .printed("the nearest is KILN0.serial() at 0x40000018; the nearest name is KILN0.stat() at 0x40000004")
        .printed("KILN0.ctrl() has no field of this name, and none in these bits")
        .printed("LOW_HEAT differs: documented 0x00000030, but kiln::Ctrl::heat has 0x000001F0")
        .printed("irq KILN2 is absent")
        .printed("0 agreed, 1 differed, 0 excused, 5 absent");
}

#[test]
fn a_reset_value_that_cannot_be_observed_is_never_agreed() {
    let rows = "reset,RACK0,SHELF1,,0x13\nreset,RACK1,SHELF1,,0x13\nreset,KILN0,TRIM,,0\n";
    let report =
        run(verify_sample(sample(), &table("resets", rows)).arg("--format=json")).exited(1).json();
    assert_eq!(counts(&report), [1, 1, 0, 0, 1]);
    let rows = &report["table"]["rows"];
    let found = serde_json::json!([{ "source": "RACK1.shelf(1).write", "value": "0x00000007", "fault": null }]);
    assert_eq!(
        (&rows[0]["line"], &rows[0]["documented"], &rows[0]["found"]),
        (&3.into(), &"0x00000013".into(), &found)
    );
    assert_eq!((&rows[1]["register"], &rows[1]["status"]), (&"TRIM".into(), &"not_checked".into()));
    check_rows("only-resets", "reset,KILN0,TRIM,,0\n")
        .exited(2)
        .said("no row of this table can be checked");
}

#[test]
fn the_output_of_map_is_a_table() {
    let map = run(pacsmith!("map", sample_svd(), "--format=csv")).succeeded().stdout;
    let report = run(verify_sample(sample(), &file("map.csv", &map)).arg("--format=json"))
        .succeeded()
        .json();
    // Storing the reset value of each kiln's STAT would clear a flag, so no `RESET` shows it.
    assert_eq!(counts(&report), [map.lines().count() as u64 - 3, 0, 0, 0, 2]);
    assert_eq!(report["coverage"]["registers"]["compared"], report["coverage"]["registers"]["all"]);
}

/// Its enums have don't-care bits, its last register is 64 bits wide, and it names no core.
#[test]
fn odd_fields_show_their_masks_behind_peripheral_features() {
    let svd = root().join("tests/verify/odd.svd");
    let pac = generate!("verify-odd", &svd, "--peripheral-features");
    let rows = "\
mask,ODD,MODE,LOW_IGNORED,0x7
mask,ODD,MODE,HIGH_IGNORED,0x30
mask,ODD,MODE,PARTLY,0x700
width,ODD,WIDE,,64
mask,ODD,WIDE,ACROSS,0xFFFFFF00000
mask,ODD,WIDE,TOP,0x8000000000000000
address,ODD,ORDER[0],,0x1010
address,ODD,ORDER[1],,0x1011
";
    let verify =
        |name, rows| run(pacsmith!("verify", &svd, "-o", &pac, "--against", table(name, rows)));
    verify("odd", rows).succeeded().printed("8 agreed, 0 differed");
    verify("odd-wrong", "mask,ODD,MODE,HIGH_IGNORED,0x70\nmask,ODD,MODE,LOW_IGNORED,0x6\n")
        .exited(1)
        .printed("0 agreed, 2 differed");
}
