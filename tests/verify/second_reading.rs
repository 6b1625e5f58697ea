//! A chip without a table is compared with svd-parser's reading of its SVD.

use pacsmith_test_support::{generate, pacsmith, read, run, sample_svd};
use sha2::{Digest, Sha256};

use super::{counts, edit, file, sample};

#[test]
fn it_says_what_it_compared_with_and_catches_a_planted_offset() {
    let verify = |pac| pacsmith!("verify", sample_svd(), "-o", pac);
    run(verify(sample())).succeeded().printed("against svd-parser's own reading of");
    let report = run(verify(sample()).arg("--format=json")).json();
    assert!(report["witness"] == "second-reading" && counts(&report)[0] > 100, "{report}");
    let digest = Sha256::digest(read(&sample().join("pacsmith-record.json")));
    assert_eq!(report["crate_digest"], format!("{digest:x}"));
    assert_eq!(report["pacsmith_version"], env!("CARGO_PKG_VERSION"));

    let pac = generate!("verify-second-planted", sample_svd());
    edit(&pac, "src/kiln.rs", "fn temp(", "0x0c", "0x2c");
    run(verify(&pac)).exited(1).printed("KILN1.TEMP differs: svd-parser reads 0x4000100C");
}

#[test]
fn only_what_a_fix_has_changed_is_excused() {
    let fix = "[[fix]]\nregister = 'KILN?.TEMP'\nreason = 'Moved'\nset.offset = 0x40";
    let fix = file("second.toml", fix);
    let pac = generate!("verify-second-fixed", sample_svd(), "--fix", &fix);
    let verify =
        || run(pacsmith!("verify", sample_svd(), "-o", &pac, "--fix", &fix, "--format=json"));
    assert_eq!(counts(&verify().succeeded().json())[1..4], [0, 2, 0]);
    // The row is excused for the fix's address, and for no other.
    edit(&pac, "src/kiln.rs", "fn temp(", "0x40", "0x44");
    verify().exited(1);
}

#[test]
#[ignore = "slow"]
fn what_a_fix_has_swapped_is_excused_for_its_new_place_alone() {
    let moved = |name, offset| {
        format!("[[fix]]\nregister = 'KILN?.{name}'\nreason = 'Swapped'\nset.offset = {offset}\n")
    };
    let fix = file("swap.toml", moved("STAT", 8) + &moved("FAULTS", 4));
    let pac = generate!("verify-second-swapped", sample_svd(), "--fix", &fix);
    let verify =
        || run(pacsmith!("verify", sample_svd(), "-o", &pac, "--fix", &fix, "--format=json"));
    assert_eq!(counts(&verify().succeeded().json())[1..4], [0, 4, 0]);
    // Another register of the device is at 0x10, which makes it no better.
    edit(&pac, "src/kiln.rs", "fn stat(", "0x08", "0x10");
    assert_eq!(counts(&verify().exited(1).json())[1..4], [2, 2, 0]);
}

#[test]
fn a_file_that_svd_parser_refuses_is_not_checked() {
    let svd = file("refused.svd", read(&sample_svd()).replace(">write-only<", ">Write-Only<"));
    run(pacsmith!("verify", svd, "-o", sample())).exited(2).said("not checked").said("--against");
}
