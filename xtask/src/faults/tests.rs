//! The planting, on the committed crate of the S32K144. Nothing is compiled.

use std::sync::LazyLock;

use pacsmith_test_support::root;

use super::fault::{Change, Fault, Kind, Site, builds, edited};
use super::findings::{self, Finding};
use super::sites::Crate;
use super::tokens::tokens;

static SOURCE: LazyLock<Crate> = LazyLock::new(|| Crate::read(&root().join("generated-pac")));

/// The first site that comes after `anchor` in a file.
fn site_after(file: &str, anchor: &str) -> &'static Site {
    let from = SOURCE.files[file].find(anchor).expect(anchor);
    let start = |site: &Site| match &site.change {
        Change::Number(span, _) | Change::Offset(span, _) => span.start,
        Change::Edits(edits) => edits[0].0.start,
    };
    let later = SOURCE.sites.iter().filter(|it| it.file == file && start(it) >= from);
    later.min_by_key(|it| start(it)).expect(anchor)
}

fn draw(site: &Site, seed: u64) -> Fault {
    Fault::draw(site.clone(), &SOURCE.files[&site.file], &mut fastrand::Rng::with_seed(seed))
}

#[test]
fn comments_strings_attributes_and_tuple_indexes_hold_no_number() {
    let code = "/// 1\n#[doc(alias = \"2]\", [3])] f(self.0, \"4\\\"5\", 6..7, u8, 0x8_0)";
    let words = Vec::from_iter(tokens(code).iter().map(|it| it.text)).join(" ");
    assert_eq!(words, "f ( self .0 , , 6 . . 7 , u8 , 0x8_0 )");
}

#[test]
fn a_site_has_its_kind_and_only_a_finding_about_it_counts() {
    use Kind::*;
    for (file, anchor, kind, own, other) in [
        ("src/lib.rs", "const CAN1:", Address, "CAN1", "CAN0"),
        ("src/can.rs", "impl Mb {", Address, "CAN1.mb(3).cs()", "CAN1.mb16(3).id()"),
        ("src/_wiring.rs", "0x4002_7000 =>", Address, "ADC1.clock_gate().enable()", "ADC1.sc2()"),
        ("src/lpit.rs", "fn minor(", Mask, "lpit::Verid::minor", "lpit::Verid::minor_2"),
        ("src/lpuart.rs", "value!(Stat,", Effect, "lpuart::Stat: `modify`", "lpuart::Stat::or"),
        ("src/scg.rs", "enum Scs", Value, "scg::Scs::SystemPll", "scg::ScsX::SystemPll"),
        ("src/port.rs", "fn pcr(", Index, "PORTA.pcr(32)", "PORTA.isfr()"),
        ("src/lpit.rs", "fn tif_flag(", Index, "lpit::Msr::tif_flag(4)", "lpit::Msr::tif(4)"),
        ("src/nvic.rs", "const ICER", Nvic, "nvic::disable(DMA0)", "nvic::enable(DMA0)"),
        ("startup.x", "LONG(ADDR(.bss.sram_l))", StartUp, "zeroed .bss.sram_l: no", "zeroed .bss"),
    ] {
        let site = site_after(file, anchor);
        let names = |source: &str| {
            Finding { source: source.to_owned(), irq: None }.names(&site.name, &SOURCE.handles)
        };
        assert_eq!((site.kind, names(own), names(other)), (kind, true, false), "{anchor}");
    }
    let site = site_after("src/nvic/vectors.rs", "Some(handlers::DMA5)");
    let names = |irq| Finding { irq, ..Finding::default() }.names(&site.name, &SOURCE.handles);
    assert_eq!((site.kind, [Some(5), Some(6), None].map(names)), (Irq, [true, false, false]));
    assert!(
        findings::of_self_test("crate pac, sha256 0, but startup.x has been edited").is_empty()
    );
}

#[test]
fn every_fault_changes_its_file_and_follows_from_its_seed() {
    for (site, seed) in SOURCE.sites.iter().step_by(37).zip(0..) {
        let (fault, text) = (draw(site, seed), &SOURCE.files[&site.file]);
        let changes = |(span, new): &(std::ops::Range<usize>, String)| {
            let [old, new] = [&text[span.clone()], new].map(|it| (it, super::tokens::number(it)));
            if old.1.is_some() { old.1 != new.1 } else { old.0 != new.0 }
        };
        assert!(fault.edits.iter().all(changes), "{}", fault.description);
        assert_eq!(fault.edits, draw(site, seed).edits);
    }
}

#[test]
fn two_variants_trade_names_in_both_directions() {
    let fault = draw(site_after("src/irq.rs", "DMA3 = 3"), 0);
    let text = edited(&SOURCE.files["src/irq.rs"], &fault.edits);
    for line in ["DMA4 = 3,", "DMA3 = 4,", " 3 => Some(Self::DMA4)", " 4 => Some(Self::DMA3)"] {
        assert!(text.contains(line), "{line}");
    }
}

#[test]
fn faults_that_could_show_as_each_other_get_builds_of_their_own() {
    let count = |a: [&str; 2], b: [&str; 2]| {
        builds([a, b].map(|[file, anchor]| draw(site_after(file, anchor), 0)).into()).len()
    };
    assert_eq!(count(["src/lib.rs", "const CAN1:"], ["src/can.rs", "impl Mb {"]), 2);
    assert_eq!(count(["src/scg.rs", "enum Scs"], ["src/scg.rs", "fn scs("]), 2);
    assert_eq!(count(["src/nvic.rs", "const ICER"], ["src/nvic.rs", "fn locate("]), 2);
    assert_eq!(count(["src/nvic.rs", "const ICER"], ["src/scb.rs", "const VECTKEY"]), 1);
    assert_eq!(count(["src/lib.rs", "const CAN1:"], ["src/port.rs", "fn pcr("]), 1);
}
