use proptest::prelude::*;

use super::variant_names;
use crate::model::{EnumValue, Enumeration, Field, Info};

fn value(number: u64, name: &str, description: &str) -> EnumValue {
    EnumValue { info: Info::new(name, description), value: number, dont_care: 0 }
}

fn names_of(values: Vec<EnumValue>, default: Option<&str>) -> (Vec<String>, String) {
    let field = Field { info: Info::new("MUX", ""), width: 4, ..Field::default() };
    let default = default.map(|name| Info::new(name, ""));
    variant_names(&field, &Enumeration { values, default, ..Enumeration::default() })
}

fn name(number: u64, name: &str, description: &str) -> String {
    names_of(vec![value(number, name, description)], None).0.remove(0)
}

fn described(descriptions: &[&str]) -> Vec<String> {
    let values = (0..).zip(descriptions).map(|(n, text)| value(n, &format!("{n:04b}"), text));
    names_of(values.collect(), None).0
}

#[test]
fn a_fixs_name_is_used_as_it_is() {
    for (given, expected) in [("UsbOTG", "UsbOTG"), ("Value7", "Value7"), ("FAST_IRC", "FastIrc")] {
        let mut fixed = value(1, given, "Something else");
        fixed.info.vendor_name = Some("0001".into());
        assert_eq!(names_of(vec![fixed], None).0, [expected]);
    }
}

#[test]
fn a_meaningful_vendor_name_comes_before_the_description() {
    for (vendor, expected) in [
        ("PULL_UP", "PullUp"),
        ("PullUp", "PullUp"),
        ("DIV2", "Div2"),
        ("MUX_64", "Mux64"),
        ("ALT6", "Alt6"),
        ("8BIT", "Bits8"),
        ("32MHz", "Mhz32"),
        ("1V8", "V1_8"),
        ("-6dB", "Minus6Db"),
        ("self", "SelfValue"),
        ("RESERVED", "Reserved6"),
    ] {
        assert_eq!(name(6, vendor, "Something else"), expected);
    }
}

#[test]
fn a_name_that_only_repeats_the_value_is_passed_over() {
    let names = ["0110", "110", "6", "_0110", "#0110", "0b110", "0x6", "B_0x6", "MUX_6", "MUX_110"];
    for vendor in names.into_iter().chain(["PCR_MUX_6", "SEL_0110", "VALUE7", "en_0b0110", ""]) {
        assert_eq!(name(6, vendor, "Fast clock"), "FastClock", "{vendor}");
        assert_eq!(name(6, vendor, ""), "Value6", "{vendor}");
    }
}

#[test]
fn a_description_gives_a_short_name() {
    for (description, expected) in [
        ("Main PLL (PLL_CLK)", "MainPll"),
        ("Divide-by-2", "DivideBy2"),
        ("Divide by 16,384.", "DivideBy16384"),
        ("The slow clock is selected. It needs no crystal.", "SlowClock"),
        ("0110b - Loopback, for tests", "Loopback"),
        ("6: Loopback", "Loopback"),
        ("12-bit samples", "Bits12Samples"),
        ("4 wait states", "WaitStates4"),
        ("1.5 stop bits", "StopBits1p5"),
        ("Gain -3 dB", "GainMinus3Db"),
        ("Clock/8", "ClockDiv8"),
        ("Layout A: two words", "LayoutA"),
        ("Output toggles when the counter reaches the compare register", "OutputToggles"),
        ("Reserved. Do not use.", "Reserved6"),
        ("256", "N256"),
    ] {
        assert_eq!(name(6, "0110", description), expected);
    }
}

#[test]
fn a_description_that_would_mislead_gives_the_value_in_decimal() {
    for description in [
        "0110",
        "Value 7",
        "no description available",
        "时钟 2",
        "Writes to the protected half of the memory are not accepted",
    ] {
        assert_eq!(name(6, "0110", description), "Value6", "{description}");
    }
}

#[test]
fn values_that_begin_alike_are_named_by_what_differs() {
    assert_eq!(described(&["Match (low)", "Match (high)"]), ["MatchLow", "MatchHigh"]);
    let long = |end| format!("The capture channel of this timer is configured to sample on {end}");
    assert_eq!(described(&[&long("rising edges"), &long("falling edges")]), ["Rising", "Falling"]);
}

#[test]
fn of_values_that_mean_the_same_the_lowest_keeps_the_plain_name() {
    assert_eq!(described(&["Off", "On", "Off"]), ["Off", "On", "OffValue2"]);
    let values = vec![value(3, "IDLE", ""), value(1, "idle", "")];
    assert_eq!(names_of(values, None).0, ["IdleValue3", "Idle"]);
}

#[test]
fn the_other_patterns_have_a_name_of_their_own() {
    let other = |default| names_of(vec![value(0, "OFF", "")], default).1;
    assert_eq!(other(None), "Reserved");
    assert_eq!(other(Some("RUNNING")), "Running");
    assert_eq!(other(Some("off")), "OffOther");
    assert_eq!(other(Some("self")), "SelfOther");
}

#[test]
fn adding_a_value_renames_no_other() {
    let all = ["Bus clock", "Divide by 1", "Divide by 2", "Bus clock", "Reserved", "Reserved", ""];
    for count in 1..all.len() {
        assert_eq!(described(&all[..count]), described(&all)[..count]);
    }
}

/// What rustc's `non_camel_case_types` accepts.
fn is_upper_camel(name: &str) -> bool {
    let digits_around = |three: &[u8]| three[0].is_ascii_digit() && three[2].is_ascii_digit();
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.as_bytes().windows(3).all(|three| three[1] != b'_' || digits_around(three))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn names_are_valid_distinct_and_independent_of_order(
        texts in prop::collection::vec(
            prop::array::uniform2("(Self|Reserved|Value|MUX|on|not|bit|[0-2abXé_ ().,:/<-]){0,9}"),
            1..8,
        ),
    ) {
        let values: Vec<_> = (0..).zip(&texts).map(|(n, [a, b])| value(n, a, b)).collect();
        let (mut names, other) = names_of(values.clone(), Some(&texts[0][1]));
        let (mut backwards, _) = names_of(values.into_iter().rev().collect(), None);
        backwards.reverse();
        prop_assert_eq!(&names, &backwards);
        names.push(other);
        prop_assert!(names.iter().all(|name| is_upper_camel(name) && name != "Self"), "{names:?}");
        names.sort();
        names.dedup();
        prop_assert_eq!(names.len(), texts.len() + 1);
    }
}
