//! The rules up to settling, each by itself. The tests of `lint` require a case for every rule.

use super::{examined, sized, with_field};
use crate::input::svd::testing::*;
use crate::passes::settle::assert_promises;

/// Asserts that each case fires only its rule, at a place, and that its near miss fires none.
#[track_caller]
fn assert_rules<S: AsRef<[u8]>>(cases: &[(&str, S, S)]) {
    for (rule, firing, near_miss) in cases {
        let (fired, missed) = (examined(firing), examined(near_miss));
        let mut ids = fired.rules();
        ids.dedup();
        assert_eq!(ids, [*rule]);
        assert_ne!(fired.findings[0].origin.line(), 0, "{rule} has no place");
        assert_eq!(missed.rules(), [""; 0], "the near miss of {rule}");
        assert_promises(&fired.device);
        assert_promises(&missed.device);
    }
}

#[test]
fn each_rule_of_reading_fires_and_has_a_near_miss() {
    let r = |more: &str| with_register(more, "").into_bytes();
    let value = |body: &str| {
        let set = tag("enumeratedValues", item("enumeratedValue", "V", body));
        with_register("", &field("F", "1:0", &set)).into_bytes()
    };
    let latin = |declared: &str| {
        let svd = format!("<?xml version='1.0' encoding='{declared}'?>{}", described("µ"));
        encoding_rs::WINDOWS_1252.encode(&svd).0.into_owned()
    };
    let irq = |number| with_interrupts(&[("I", number)]).into_bytes();
    let twice = |second| r(&(tag("description", "a") + &tag("description", second)));
    let f = field("F", "0:0", "");
    let cases = [
        ("guessed-encoding", latin("utf-8"), latin("latin1")),
        ("invalid-character", described("a\x0Cb").into(), described("a\tb").into()),
        ("invalid-character", described("R&D").into(), described("<![CDATA[R&D]]>").into()),
        ("unknown-tag", r("<colour>red</colour>"), r("<dataType>uint32_t</dataType>")),
        ("misplaced-tag", r(&f), r(&tag("fields", &f))),
        ("repeated-tag", twice("b"), twice("a")),
        ("stray-text", r("16"), r("<!-- 16 -->")),
        ("leading-zero", r("<resetValue>08</resetValue>"), r("<resetValue>07</resetValue>")),
        ("negative-interrupt", irq(-1), irq(0)),
        ("malformed-enum-value", value(""), value("<isDefault>true</isDefault>")),
    ];
    assert_rules(&cases);
}

#[test]
fn each_rule_of_resolving_fires_and_has_a_near_miss() {
    let bases = |second: u64| {
        let twice = peripheral("B", 0x1000, &tag("baseAddress", second), "");
        device("", &(peripheral("A", 0x1000, "", "") + &twice))
    };
    let unit = |bits: u32| {
        let items = plain("A", 0) + &plain("B", 4);
        device(&tag("addressUnitBits", bits), &peripheral("P", 0, "", &items))
    };
    let namesakes = |name| with_items(&(plain("A", 0) + &plain(name, 4) + &plain("C from A", 8)));
    let sizeless = |more| with_register(more, "").replace("<size>32</size>", "");
    let reset = |value: u32| {
        with_register("<resetValue>1</resetValue>", &field("F", "1:0", &tag("resetValue", value)))
    };
    // A field's own reset value is a misplaced tag as well, so only this rule's findings count.
    for (value, fires) in [(2, true), (4, true), (1, false)] {
        assert_eq!(resolved(reset(value)).rules().contains(&"field-reset-conflict"), fires);
    }
    let cases = [
        ("two-base-addresses", bases(0x2000), bases(0x1000)),
        ("address-unit", unit(32), unit(8)),
        ("ambiguous-source", namesakes("A"), namesakes("B")),
        ("missing-size", sizeless(""), sizeless("<size>16</size>")),
        (
            "unused-dim-tag",
            with_register("<dimIncrement>4</dimIncrement>", ""),
            with_items(&register("R%s", 0, &dim(1, 4), "")),
        ),
    ];
    assert_rules(&cases);
    assert_eq!(resolved(bases(0x2000)).device.peripherals[1].base, 0x2000);
}

#[test]
fn each_rule_of_settling_fires_and_has_a_near_miss() {
    let one = |size, offset| with_items(&sized(size, offset));
    let reset = |value: u32| with_register(&(tag("size", 8) + &tag("resetValue", value)), "");
    let access = |own| with_register("<access>read-only</access>", &field("F", "0:0", own));
    let width = |bits: u32| {
        with_register("", &item("field", "F", &(tag("bitOffset", 0) + &tag("bitWidth", bits))))
    };
    let named = |name| with_register("", &field(name, "0:0", ""));
    let range = |least: u32| {
        with_field(
            "1:0",
            &tag("writeConstraint", tag("range", tag("minimum", least) + &tag("maximum", 9))),
        )
    };
    let second = |value| with_field("1:0", &values("", "", &[("A", "1"), ("B", value)]));
    let sets = |usage| {
        with_field("1:0", &(values("", "read", &[("A", "1")]) + &values("", usage, &[("B", "2")])))
    };
    let irqs = |name, number| with_interrupts(&[("A", 1), (name, number)]);
    let shared =
        [("P", 0), ("Q", 4)].map(|(name, base)| peripheral(name, base, &interrupt("A", 1), ""));
    let cases = [
        ("address-overflow", one(32, 0xFFFF_F000), one(32, 0xFFFF_EFFC)),
        ("zero-size-register", one(0, 0), one(8, 0)),
        ("odd-register-size", one(24, 0), one(16, 0)),
        ("odd-register-size", one(128, 0), one(64, 0)),
        ("misaligned-register", one(32, 2), one(16, 2)),
        ("reset-too-wide", reset(256), reset(255)),
        ("access-conflict", access("<access>read-write</access>"), access("")),
        ("zero-width-field", width(0), width(1)),
        ("field-outside-register", with_field("32:31", ""), with_field("31:31", "")),
        ("reserved-field", named("Reserved_3"), named("RES")),
        ("impossible-write-range", range(4), range(3)),
        ("enum-value-too-wide", second("4"), second("3")),
        ("duplicate-enum-value", second("1"), second("#x1")),
        ("overlapping-enums", sets("read"), sets("write")),
        ("repeated-interrupt", irqs("A", 1), device("", &shared.concat())),
        ("interrupt-alias", irqs("B", 1), irqs("B", 2)),
        ("interrupt-conflict", irqs("A", 2), irqs("a", 2)),
        ("interrupt-number", irqs("B", 65536), irqs("B", 65535)),
    ];
    assert_rules(&cases);
}
