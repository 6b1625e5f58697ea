//! Wiring, and fields as drivers use them, by running the crates.

use std::path::Path;

use pacsmith_test_support::{Package, chip_crate, generate, pacsmith, root, run, scratch, write};

fn passes(name: &str, pac: &Path, program: &str) {
    let features = if name == "mixer" { &["mock"][..] } else { &["mock", "pins"] };
    let package =
        Package::new(&format!("hal-{name}"), pac, features, "").file("src/lib.rs", program);
    let tests = program.matches("#[test]").count();
    run(package.cargo().args(["test", "--lib"])).succeeded().printed(&format!("{tests} passed"));
}

#[test]
fn the_s32k1s_wiring_is_the_documented_one() {
    passes("s32k144", &chip_crate!("S32K144"), include_str!("programs/s32k144.rs"));
}

#[test]
#[ignore = "slow"]
fn the_s32k3s_wiring_is_the_documented_one() {
    passes("s32k344", &chip_crate!("S32K344"), include_str!("programs/s32k344.rs"));
}

#[test]
fn what_no_source_states_is_absent() {
    let has = |chip, file: &str, text| {
        pacsmith_test_support::read(&chip_crate!(chip).join(file)).contains(text)
    };
    assert!(
        has("S32K144", "src/trgmux.rs", "pub enum Source")
            && !has("S32K142", "src/trgmux.rs", "pub enum Source")
    );
    // The S32K311 has two ADCs, four LPUARTs and twelve DMA channels.
    for (file, there, absent) in [
        ("src/dmamux.rs", "Bctu1 = 11", "Bctu2"),
        ("src/dmamux.rs", "Lpuart3Rx = 297", "Lpuart4Rx"),
        ("src/trgmux.rs", "DmaCh6 = 10", "DmaCh16"),
        ("src/bctu.rs", "TrgmuxTrg2 = 47", "Emios2Ch0"),
    ] {
        assert!(has("S32K311", file, there) && !has("S32K311", file, absent), "{there}");
    }
}

#[test]
fn any_vendors_fields_get_indexes_signs_and_names() {
    let fixture = |name: &str| root().join("tests/hal/programs").join(name);
    let (svd, fix) = (fixture("mixer.svd"), fixture("mixer.toml"));
    let pac = generate!("hal/mixer", &svd, "--fix", &fix);
    passes("mixer", &pac, include_str!("programs/mixer.rs"));
    run(pacsmith!("verify", &svd, "--fix", &fix, "-o", &pac)).succeeded();
    run(pacsmith!("decode", &svd, "--fix", &fix, "--register=MIXER.LEVEL", "--value=0xFFFFFFFF"))
        .printed("-1 (0x");
    let changes = run(pacsmith!("diff", &svd, "--new-fix", &fix)).exited(1);
    changes.printed("MIXER.LEVEL.TRIM: type u8 → i8").printed("mixer::Level::both: new helper");

    let exported = scratch("hal").join("mixer.svd");
    write(&exported, run(pacsmith!("map", svd, "--fix", fix, "--format=svd")).stdout);
    run(pacsmith!("diff", "--old-crate", pac, exported, "--fail-on=additive")).succeeded();
}

#[test]
fn a_type_that_a_field_cannot_have_is_refused() {
    for (field, action, cause) in [
        ("MUTE", "set.signed = true", "two bits or more"),
        ("TRIM", "set.enum = true", "for a one-bit field"),
        ("TRIM", "view = 'MUTE'", "already taken"),
        ("TRIM", "view = 'WIDE'\nset.width = 20", "in no field of the same access"),
        ("TRIM", "view = 'MOVED'\nset.offset = 1", "has its field's `offset`"),
    ] {
        let fix = scratch("hal").join("refused.toml");
        write(&fix, format!("[[fix]]\nfield = 'MIXER.LEVEL.{field}'\nreason = 'R'\n{action}"));
        run(pacsmith!("map", root().join("tests/hal/programs/mixer.svd"), "--fix", fix))
            .exited(2)
            .said(cause);
    }
}
