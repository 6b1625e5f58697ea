//! The S32K3's profile, against the tables of flags and read effects, and on the mock.

use pacsmith_test_support::{Package, S32K3_CHIPS, chip_crate, pacsmith, run};
use serde_json::Value;
use wildmatch::WildMatch;

/// A name without what the table and the map spell differently: `TIMER[*].TFLG` and `CH*_CSR`.
fn plain(name: &str) -> String {
    name.replace(['[', ']', '.', '_'], "").to_uppercase()
}

fn registers<'m>(map: &'m Value, peripheral: &str, register: &str) -> Vec<&'m Value> {
    let named = |list: &'m Value, pattern: &str| {
        let pattern = WildMatch::new(&plain(pattern));
        let all = list.as_array().unwrap().iter();
        all.filter(move |it| pattern.matches(&plain(it["name"].as_str().unwrap())))
    };
    named(&map["peripherals"], peripheral)
        .flat_map(|it| named(&it["registers"], register))
        .collect()
}

#[test]
fn every_flag_and_read_effect_of_the_tables_is_marked_on_every_chip() {
    let (flags, reads) = (crate::table("write-one-to-clear"), crate::table("read-side-effects"));
    let rows =
        |text| Vec::from_iter(str::lines(text).skip(1).map(|row| Vec::from_iter(row.split(','))));
    let (flags, reads) = (rows(&flags), rows(&reads));
    for chip in S32K3_CHIPS {
        let map = run(pacsmith!("map", "--chip", chip, "--format=json")).succeeded().json();
        let mut found = 0;
        for same in flags.chunk_by(|a, b| a[..2] == b[..2]) {
            let registers = registers(&map, same[0][0], same[0][1]);
            for row in same {
                let fields = registers.iter().flat_map(|it| it["fields"].as_array().unwrap());
                let effects = Vec::from_iter(
                    fields.filter(|it| it["name"] == row[2]).map(|it| &it["write_effect"]),
                );
                assert!(effects.iter().all(|it| *it == "one-to-clear"), "{chip}: {row:?}");
                found += usize::from(!effects.is_empty());
            }
        }
        assert!(if chip == "S32K344" { found == 411 } else { found > 250 }, "{chip}: {found}");
        for row in &reads {
            let names =
                if row[1].starts_with("mailbox") { "MB*.CS" } else { row[1].trim_end_matches('r') };
            let registers =
                Vec::from_iter(names.split(' ').flat_map(|name| registers(&map, row[0], name)));
            assert!(registers.iter().all(|it| it["read_effect"] != "none"), "{chip}: {row:?}");
            assert!(!registers.is_empty() || chip != "S32K344", "{row:?}");
        }
        assert!(registers(&map, "*", "*").iter().all(|it| it["reset"].is_null()), "{chip}");
    }
}

#[test]
fn drivers_put_the_right_values_on_the_bus() {
    let package = Package::new("s32k3-drivers", &chip_crate!("S32K344"), &["mock"], "")
        .file("src/offered.rs", include_str!("../faults/programs/offered.rs"))
        .file("src/lib.rs", include_str!("programs/drivers.rs"));
    run(package.cargo().args(["test", "--lib"])).succeeded().printed("6 passed");
}
