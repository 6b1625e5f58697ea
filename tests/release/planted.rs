//! The guard can fail: each test plants a loss or a change, and expects it to be named.

use std::sync::LazyLock;

use pacsmith_test_support::{Run, tree};

use crate::corrections::Corrections;
use crate::facts::{Break, Facts};
use crate::release::{Project, Release, today};
use crate::{api, commands};

/// The first release's crate, whose text never changes, and its facts.
static STORED: LazyLock<(api::Files, Facts)> = LazyLock::new(|| {
    let release = Release::named("0.1.0");
    (tree(&release.project().path("pac")), release.facts("project"))
});

/// The guard's message about the difference, which is empty if there is none.
fn verdict(released: &Facts, today: &Facts) -> String {
    let breaks = Vec::from_iter(released.breaks(today).into_iter().map(|it| ("0.1.0", it)));
    Corrections::parse("").judge("project", &breaks).err().unwrap_or_default()
}

/// Each edit is a file, a text, and what takes its place everywhere in that file.
fn verdict_on_crate(edits: &[[&str; 3]]) -> String {
    let mut files = STORED.0.clone();
    for [file, old, new] in edits {
        let text = String::from_utf8_lossy(&files[*file]);
        assert!(text.contains(old), "{file} has no {old:?}");
        files.insert((*file).to_owned(), text.replace(old, new).into_bytes());
    }
    verdict(&STORED.1, &api::facts(&files, Some(&STORED.1)))
}

/// Plants all the edits at once. Each must break the fact that follows it, with this new value.
#[track_caller]
fn expect_breaks(cases: &[([&str; 3], &str, &str)]) {
    let verdict = verdict_on_crate(&Vec::from_iter(cases.iter().map(|case| case.0)));
    for (edit, name, now) in cases {
        let line = verdict.lines().find(|line| line.starts_with(&format!("{name:?} = ")));
        assert!(
            line.is_some_and(|line| line.contains(now)),
            "{edit:?}: no {name} = {now}\n{verdict}"
        );
    }
}

const KILN: &str = "src/kiln.rs";
const RACK: &str = "src/rack.rs";
const LIB: &str = "src/lib.rs";

#[test]
fn the_stored_crate_has_exactly_the_frozen_facts() {
    assert!(api::facts(&STORED.0, None) == STORED.1);
}

#[test]
fn a_lost_item_is_named() {
    expect_breaks(&[
        ([KILN, "pub const fn with_en(", "const fn with_en("], "kiln::Ctrl: with_en", "lost"),
        ([KILN, "pub const DOOR", "pub const GATE"], "kiln::Stat: DOOR", "lost"),
        ([KILN, "pub type CtrlSpare", "type CtrlSpare"], "kiln: CtrlSpare", "lost"),
        (
            [KILN, "write_from!(Faults, 0x0000_0000);", ""],
            "kiln::Faults: impl register::HasReset",
            "lost",
        ),
        ([RACK, "PartialEq, Eq", "PartialEq"], "rack::Shelf: impl Eq", "lost"),
        ([LIB, "kiln as kiln0, ", ""], "crate: kiln0", "lost"),
        ([LIB, "pub mod watchdog", "mod watchdog"], "watchdog: refresh", "lost"),
        (["src/flash_config.rs", "#[macro_export]", ""], "crate: flash_config!", "lost"),
        (
            ["src/macros.rs", "pub const unsafe fn steal", "const unsafe fn steal"],
            "tokens::KILN0: steal",
            "lost",
        ),
        (["src/mock/fields.rs", "with_busy", "set_busy"], "kiln::Ctrl: with_busy", "lost"),
        (
            ["src/mock/mod.rs", "pub fn trace(", "#[doc(hidden)] pub fn trace("],
            "mock::Chip: trace",
            "lost",
        ),
        (
            ["Cargo.toml", "\nskip-ram-fill", "\nkeep-ram"],
            "Cargo.toml: feature skip-ram-fill",
            "lost",
        ),
    ]);
}

#[test]
fn a_changed_signature_is_named() {
    expect_breaks(&[
        ([KILN, "heat(self) -> u8", "heat(self) -> u16"], "kiln::Ctrl: heat", "-> u16"),
        ([KILN, "pub const fn bell", "pub fn bell"], "kiln::Stat: bell", "\"fn(self)"),
        (
            [KILN, "Electric = 2,", "Electric = 2, Coal = 4,"],
            "kiln::Fuel: exhaustive match",
            "Coal",
        ),
        ([KILN, "CtrlSpare = Fuel", "CtrlSpare = Trim"], "kiln: CtrlSpare", "same as kiln::Trim"),
        (
            ["src/scb.rs", "pub enum Exception", "#[non_exhaustive] pub enum Exception"],
            "scb::Exception: exhaustive match",
            "lost",
        ),
        (["src/nvic.rs", "pub fn disable", "pub unsafe fn disable"], "nvic: disable", "unsafe fn"),
        (["src/register.rs", "T: HasFlags,", "T: HasFlags + Send,"], "Reg: clear", "Send"),
        (
            ["src/watchdog.rs", "pub struct Locked;", "pub struct Locked(u8);"],
            "watchdog::Locked: struct literal",
            "lost",
        ),
        ([LIB, "pub mod scb", "#[cfg(feature = \"rt\")] pub mod scb"], "crate: scb", "mod if rt"),
        (["Cargo.toml", ", \"rt\"]", "]"], "Cargo.toml: feature startup", "offered"),
    ]);
}

#[test]
fn a_changed_meaning_is_named() {
    expect_breaks(&[
        ([LIB, "Kiln(0x4000_1000)", "Kiln(0x4000_1800)"], "crate: KILN1", "is 0x40001800"),
        ([KILN, "at(self.0, 0x0c)", "at(self.0, 0x2c)"], "kiln::Kiln: temp", "at 0x2c"),
        ([RACK, "n < 3", "n < 2"], "rack::Rack: shelf", "0..=1 at 0x0"),
        ([RACK, "0x40 + 0x10 * n", "0x40 + 0x20 * n"], "rack::Rack: tray", "step 32"),
        (
            [RACK, "Self(0x0000_0013)", "Self(0x0000_0012)"],
            "rack::Shelf: write starts from",
            "0x12",
        ),
        ([KILN, "self.0 & 0xfff", "self.0 & 0x7ff"], "kiln::Temp: degrees", "reads 0x7ff"),
        ([KILN, "as u32) << 8)", "as u32) << 9)"], "kiln::Stat: with_bell", "1 as 0x200"),
        ([KILN, "!0x0001_0000", "!0x0003_0000"], "kiln::Ctrl: with_fire", "writes 0x30000"),
        ([KILN, "value, 1, 20", "value, 1, 19"], "kiln::Ctrl: with_heat", "1..=19"),
        (
            [RACK, "crate::checks::fit_u8(value, 0xf)", "value"],
            "rack::Shelf: with_load",
            "unchecked",
        ),
        ([KILN, "Gas = 1", "Gas = 5"], "kiln::Fuel: Gas", "5"),
        ([KILN, "0 => Self::Off", "0 => Self::Electric"], "kiln::Fuel: from_bits", "0 as Electric"),
        (
            [KILN, "Self = Self(0x0000_0020)", "Self = Self(0x0000_0021)"],
            "kiln::Ctrl: RESET",
            "is 0x21",
        ),
        (
            [KILN, "Trim, u32, ReadWrite", "Trim, u32, NoModify"],
            "kiln::Trim: impl register::Value, Access",
            "NoModify",
        ),
        ([KILN, "active = 0x0000_0007", "active = 0x0000_0006"], "kiln::Stat: spared bits", "0x6"),
        ([KILN, "Flags(0x0000_0004)", "Flags(0x0000_0008)"], "kiln::Stat: DONE", "is 0x8"),
        (["src/irq.rs", "KILN1 = 5", "KILN1 = 6"], "Interrupt: KILN1", "6"),
        (["memory.x", "LENGTH = 16K", "LENGTH = 8K"], "memory.x: RAM", "8K"),
    ]);
}

#[test]
fn additions_and_private_changes_pass() {
    let verdict = verdict_on_crate(&[
        [
            KILN,
            "impl Stat {",
            "impl Stat { pub const N: u8 = 1; const fn bit(self, n: usize) -> bool { self.0 >> n & 1 == 1 }",
        ],
        [KILN, "self.0 & 0x0000_0100 != 0", "self.bit(8)"],
        [KILN, "pub const fn busy", "#[deprecated] pub const fn busy"],
        [RACK, "TrayPos", "Position"],
        [RACK, "handle!(Tray);", "handle!(Tray); #[deprecated] pub type TrayPos = Position;"],
        [LIB, "pub mod scb;", "pub mod scb; pub mod pins { pub struct Pin; } pub use kiln::Fuel;"],
        ["src/irq.rs", "KILN1 = 5,", "KILN1 = 5, KILN2 = 6,"],
        ["src/watchdog.rs", "pub fn refresh", "pub const fn refresh"],
        ["src/mock/map.rs", "pub struct Kind", "pub struct Sort"],
        ["src/macros.rs", "macro_rules! value", "macro_rules! register"],
        [KILN, "\nvalue!", "\nregister!"],
        [RACK, "\nvalue!", "\nregister!"],
        ["src/guard.rs", "\nvalue!", "\nregister!"],
        ["src/latch.rs", "\nvalue!", "\nregister!"],
        ["Cargo.toml", "[features]", "[features]\nstrict = []"],
    ]);
    assert_eq!(verdict, "");
}

#[test]
fn a_lost_or_changed_flag_is_named() {
    let flags = |edit: &dyn Fn(String) -> String| {
        commands::flags(|arguments| edit(Project::empty().run(today(), arguments).stdout))
    };
    let edits = [
        ("--force", "--overwrite", "generate: --force"),
        ("-i, --input", "    --input", "check: --input"),
        ("--all", "--all <N>", "lint: --all"),
        ("csv", "table", "map: --format"),
        ("[default: breaking]", "[default: silent]", "diff: --fail-on"),
        ("  decode ", "  explain ", "pacsmith: decode"),
    ];
    let edited = flags(&|help| edits.iter().fold(help, |help, it| help.replace(it.0, it.1)));
    let verdict = verdict(&Release::named("0.1.0").facts("flags"), &edited);
    for (_, _, name) in edits {
        assert!(verdict.contains(&format!("project: {name}\n")), "no {name} in\n{verdict}");
    }
}

#[test]
fn a_changed_exit_code_or_json_key_is_named() {
    let outcome = |code, json: &str| {
        let (stdout, mut facts) = (json.to_owned(), Facts::default());
        let run = Run { command: String::new(), code: Some(code), stdout, stderr: String::new() };
        commands::add_outcome("lint", &run, &[".level".to_owned()], &mut facts);
        facts
    };
    let json = r#"{"format_version": 1, "level": "note", "rules": [{"open": 2, "line": null}]}"#;
    let after =
        |code, old, new| verdict(&outcome(1, json), &outcome(code, &json.replace(old, new)));
    assert_eq!(after(1, "2, \"line\": null", "3, \"line\": 7, \"new\": []"), "");
    assert!(after(0, "", "").contains("lint: exit code\n  in 0.1.0: 1\n  now: 0"));
    assert!(
        after(1, "line", "row").contains("lint: .rules[].line\n  in 0.1.0: present\n  now: lost")
    );
    assert!(after(1, "2", "\"2\"").contains(".rules[].open\n  in 0.1.0: integer\n  now: string"));
    assert!(after(1, "note", "hint").contains("lint: .level\n"));
    assert!(after(1, "1", "2").contains("lint: .format_version\n"));
}

const ENTRY: &str =
    "[[correction]]\nreason = \"A write starts a firing.\"\nupgrade = \"Use write\"\n";

#[test]
fn a_correction_excuses_only_the_change_that_it_pins() {
    let broken = |now: &str| {
        [(
            "0.1.0",
            Break {
                name: "kiln::Ctrl: en".to_owned(),
                was: "reads 0x1".to_owned(),
                now: now.to_owned(),
            },
        )]
    };
    let message = Corrections::parse("").judge("sample", &broken("reads 0x2")).unwrap_err();
    let pasted = &message[message.find("[correction.").unwrap()..];
    let corrections = Corrections::parse(&format!("{ENTRY}{pasted}"));
    assert_eq!(corrections.judge("sample", &broken("reads 0x2")), Ok(()));
    assert!(corrections.judge("sample", &broken("lost")).unwrap_err().contains("now: lost"));
    assert!(corrections.judge("project", &broken("reads 0x2")).is_err());
    assert!(corrections.judge("sample", &[]).unwrap_err().contains("excuses nothing"));
}

#[test]
fn a_correction_needs_a_reason_a_step_and_a_fact() {
    let entry = format!("{ENTRY}[correction.sample]\n\"crate: KILN0\" = \"lost\"\n");
    let guide = "### Use write\n\nCall `write`.\n";
    let fault = |entry: &str, guide| {
        Corrections::parse(entry).check_entries(guide, &["sample"]).err().unwrap_or_default()
    };
    assert_eq!(fault(&entry, guide), "");
    assert!(fault(&entry, "### Another\n\nText.\n").contains("needs a step"));
    assert!(fault(&entry, "### Use write\n\n### Another\n").contains("needs a step"));
    assert!(fault(&entry.replace("A write starts a firing.", ""), guide).contains("no reason"));
    assert!(fault(&entry.replace("sample", "simple"), guide).contains("`simple`"));
    assert!(fault(ENTRY, guide).contains("excuses nothing"));
}
