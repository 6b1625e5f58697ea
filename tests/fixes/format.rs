//! What each action of a fix file does.

use pacsmith_test_support::{pacsmith, read, root, run, vendor_svd};

use super::map::Map;
use super::{file, fixes, fixture};

fn fixed(name: &str, bodies: &[&str]) -> Map {
    let path = file(&format!("{name}.toml"), fixes(bodies));
    Map::of(&fixture("pump.svd"), &["--fix", path.to_str().unwrap()])
}

/// All the text of the crate.
fn generated(name: &str, fix_file: &str) -> String {
    let generator = pacsmith::Generator::new(fixture("pump.svd"));
    let generated = generator.fix(file(&format!("{name}.toml"), fix_file)).generate().unwrap();
    generated.files().map(|(_, text)| text).collect()
}

fn names(map: &Map, glob: &str) -> Vec<String> {
    map.matching(glob).map(|(name, _)| name.clone()).collect()
}

#[test]
fn set_changes_what_the_globs_name_and_nothing_else() {
    let map = fixed(
        "set",
        &[
            "field = 'PUMP?.*STAT.{DRY,HOT}'; set.write-effect = 'one-to-clear'",
            "field = 'PUMP1.**.FILL.FULL'; set = { offset = 4, width = 2, read-effect = 'clear' }",
            "register = 'PUMP0.LEVEL'; set = { offset = 0xC, size = 16, reset = 0x11 }",
            "cluster = 'PUMP0.TANK1'; set.offset = 0x30",
            "peripheral = 'FAN'; expect.base = 0x4000_2000; set.base = '0x5000_0000'",
            "interrupt = 'FAN'; expect.number = 4; set.number = 9",
        ],
    );
    for pump in ["PUMP0", "PUMP1"] {
        assert_eq!(map.get(&format!("{pump}.PUMP_STAT.HOT"))["write_effect"], "one-to-clear");
        assert_eq!(map.get(&format!("{pump}.PUMP_STAT.BUSY"))["write_effect"], "store");
    }
    assert_eq!(map.mask("PUMP1.TANK1.FILL.FULL"), 0x30);
    assert_eq!(map.get("PUMP1.TANK0.FILL.FULL")["read_effect"], "clear");
    assert_eq!(map.mask("PUMP0.TANK1.FILL.FULL"), 0x1);
    assert_eq!(
        (map.address("PUMP0.LEVEL"), map.address("PUMP1.LEVEL")),
        (0x4000_000C, 0x4000_1008)
    );
    assert_eq!(map.get("PUMP0.LEVEL")["reset"], "0x0011");
    assert_eq!(map.address("PUMP0.TANK1.FILL"), 0x4000_0030);
    assert_eq!((map.address("FAN.RPM"), map.interrupts["FAN"]), (0x5000_0000, 9));
}

#[test]
fn interrupts_trade_numbers_even_across_files() {
    let first = file("swap1.toml", fixes(&["interrupt = 'FAN'; set.number = 3"]));
    let second = file("swap2.toml", fixes(&["interrupt = 'PUMP0'; set.number = 4"]));
    let [first, second] = [&first, &second].map(|path| path.to_str().unwrap());
    let map = Map::of(&fixture("pump.svd"), &["--fix", first, "--fix", second]);
    assert_eq!((map.interrupts["FAN"], map.interrupts["PUMP0"]), (3, 4));
}

#[test]
fn the_vendors_two_names_for_an_interrupt_are_not_the_fixes_fault() {
    let svd = read(&fixture("pump.svd")).replace("FAN</name><value>4", "FAN</name><value>3");
    let fix = file("alias.toml", fixes(&["interrupt = 'FAN'; rename = 'Air'"]));
    let map = Map::of(&file("alias.svd", svd), &["--fix", fix.to_str().unwrap()]);
    assert_eq!(Vec::from_iter(map.interrupts), [("Air".to_owned(), 3)]);
}

#[test]
fn a_read_write_register_keeps_its_read_only_fields() {
    let map = fixed("widened", &["register = 'PUMP0.PUMP_STAT'; set.access = 'read-write'"]);
    assert_eq!(map.get("PUMP0.PUMP_STAT.BUSY")["access"], "read-only");
}

#[test]
fn a_registers_access_and_write_effect_reach_its_fields() {
    let map = fixed(
        "access",
        &[
            "register = 'PUMP0.PUMP_CTRL'; set.access = 'read-only'",
            "register = 'PUMP0.PUMP_STAT'; set.write-effect = 'zero-to-clear'",
        ],
    );
    assert_eq!(map.get("PUMP0.PUMP_CTRL")["access"], "read-only");
    assert_eq!(map.get("PUMP0.PUMP_CTRL.EN")["access"], "read-only");
    assert_eq!(map.get("PUMP0.PUMP_STAT.DRY")["write_effect"], "zero-to-clear");
    assert_eq!(map.get("PUMP0.PUMP_STAT.BUSY")["write_effect"], "store");
}

#[test]
fn rename_keeps_the_vendors_name_and_later_fixes_can_use_either() {
    let map = fixed(
        "rename",
        &[
            "register = 'PUMP*.PUMP_*'; rename = '*'",
            "field = 'PUMP0.PUMP_CTRL.EN'; rename = 'RUN'",
            "field = 'PUMP0.CTRL.RUN'; rename = 'ON'; set.offset = 1",
            "peripheral = 'FAN'; rename = 'BLOWER'",
            "interrupt = 'FAN'; rename = 'Blower'",
        ],
    );
    assert_eq!(map.get("PUMP1.STAT")["vendor_name"], "PUMP_STAT");
    assert_eq!(map.get("PUMP0.CTRL.ON")["vendor_name"], "EN");
    assert_eq!(map.mask("PUMP0.CTRL.ON"), 0x2);
    assert!(map.has("BLOWER.RPM") && !map.has("FAN"));
    assert_eq!(map.interrupts["Blower"], 4);
}

#[test]
fn add_makes_every_kind_of_item_and_several_names_follow_each_other() {
    let map = fixed(
        "add",
        &[
            "peripheral = 'PUMP2'; add = { base = 0x4000_3000, like = 'PUMP0' }",
            "peripheral = 'LAMP'; add.base = 0x4000_4000; \
             add.registers.CTRL = { offset = 4, fields.'LED{0..2}' = { offset = 8, width = 2 } }",
            "register = 'FAN.LIMIT{LO,HI}'; add = { offset = 8, size = 16, reset = 7 }",
            "cluster = 'FAN.BLADE'; add = { offset = 0x20, registers.PITCH.offset = 4 }",
            "field = 'FAN.RPM.COUNT'; add = { offset = 0, width = 12 }",
            "interrupt = ['Lamp', 'Pump{1,2}']; add.number = 5",
        ],
    );
    assert_eq!(map.address("PUMP2.TANK1.FILL"), 0x4000_3028);
    assert_eq!((map.address("LAMP.CTRL"), map.mask("LAMP.CTRL.LED2")), (0x4000_4004, 0x3000));
    assert_eq!(map.address("FAN.LIMITHI"), 0x4000_200A);
    assert_eq!(map.get("FAN.LIMITHI")["reset"], "0x0007");
    assert_eq!(map.address("FAN.BLADE.PITCH"), 0x4000_2024);
    assert_eq!(map.mask("FAN.RPM.COUNT"), 0xFFF);
    assert_eq!(map.get("FAN.RPM.COUNT")["access"], "read-only");
    assert_eq!(["Lamp", "Pump1", "Pump2"].map(|name| map.interrupts[name]), [5, 6, 7]);
}

#[test]
fn remove_takes_out_every_kind_of_item() {
    let map = fixed(
        "remove",
        &[
            "field = 'PUMP0.LEVEL.B{4,0,2}'; remove = true",
            "register = 'PUMP0.WORD{2..7}'; remove = true",
            "cluster = 'PUMP0.TANK1'; remove = true",
            "peripheral = 'FAN'; remove = true",
            "interrupt = 'FAN'; remove = true",
            "register = 'PUMP0.GONE'; optional = true; remove = true",
        ],
    );
    assert_eq!(names(&map, "PUMP0.LEVEL.*"), ["PUMP0.LEVEL.B1"]);
    assert_eq!(names(&map, "PUMP0.WORD*"), ["PUMP0.WORD0", "PUMP0.WORD1"]);
    assert_eq!(names(&map, "*.TANK1.FILL"), ["PUMP1.TANK1.FILL"]);
    assert_eq!(names(&map, "*"), ["PUMP0", "PUMP1"]);
    assert_eq!(Vec::from_iter(map.interrupts.keys()), ["PUMP0"]);
}

#[test]
fn values_are_found_by_number_or_by_name() {
    let map = fixed(
        "values",
        &[
            "value = 'PUMP0.PUMP_CTRL.SPEED.0xA'; remove = true",
            "value = 'PUMP0.PUMP_CTRL.SPEED.0001'; rename = 'Crawl'",
            "value = 'PUMP0.PUMP_CTRL.SPEED.2'; set.number = 3",
            "value = 'PUMP0.PUMP_CTRL.SPEED.Turbo{1,2}'; add.number = 14",
            "field = 'PUMP1.PUMP_CTRL.SPEED'; set.value-names = { 0 = 'Off', 0b1010 = 'Max' }",
            "field = 'FAN.RPM.GEAR'; add = { offset = 0, width = 2, values = ['Idle', 'G{1..2}'] }",
        ],
    );
    let speed = |pump| map.variants(&format!("{pump}.PUMP_CTRL.SPEED"));
    assert_eq!(speed("PUMP0"), "0=Stopped 1=Crawl 3=Fast 14=Turbo1 15=Turbo2");
    assert_eq!(speed("PUMP1"), "0=Off 1=Slow 2=Fast 10=Max");
    assert_eq!(map.variants("FAN.RPM.GEAR"), "0=Idle 1=G1 2=G2");
}

#[test]
fn a_list_of_values_can_be_replaced_or_dropped() {
    let map = fixed(
        "value-lists",
        &[
            "field = 'PUMP0.PUMP_CTRL.SPEED'; set.width = 2; set.values = { 1 = 'Low', 3 = 'Hi' }",
            "field = 'PUMP1.PUMP_CTRL.SPEED'; set.values = {}",
        ],
    );
    assert_eq!(map.variants("PUMP0.PUMP_CTRL.SPEED"), "1=Low 3=Hi");
    assert_eq!(map.get("PUMP0.PUMP_CTRL.SPEED")["values"][0]["description"], "Slow");
    assert_eq!(map.variants("PUMP1.PUMP_CTRL.SPEED"), "");
}

#[test]
fn join_makes_one_field_in_each_register() {
    let map = fixed("join", &["field = 'PUMP*.LEVEL.B{2,0,1}'; join = 'LITRES'"]);
    assert_eq!(names(&map, "PUMP1.LEVEL.*"), ["PUMP1.LEVEL.B4", "PUMP1.LEVEL.LITRES"]);
    assert_eq!(map.mask("PUMP0.LEVEL.LITRES"), 0x7);
}

#[test]
fn an_overlay_has_as_many_elements_as_fit() {
    let map = fixed(
        "overlay",
        &["register = 'PUMP0.WORD*'; [fix.overlay]; arrays = { 'JOB%s' = 12, 'STEP%s' = 8 }; \
           registers.HEAD = { offset = 0, fields.KIND = { offset = 4, width = 2 } }; \
           registers.'ARG%s' = { offset = 4 }"],
    );
    assert_eq!(names(&map, "*.JOB*.HEAD"), ["PUMP0.JOB0.HEAD", "PUMP0.JOB1.HEAD"]);
    assert_eq!(map.address("PUMP0.JOB1.ARG1"), 0x4000_0054);
    assert_eq!(map.address("PUMP0.STEP3.ARG0"), 0x4000_005C);
    assert_eq!(map.mask("PUMP0.STEP3.HEAD.KIND"), 0x30);
    assert!(!map.has("PUMP0.JOB0.ARG2") && !map.has("PUMP0.STEP0.ARG1") && map.has("PUMP0.WORD7"));
}

#[test]
fn fixes_shape_the_generated_api() {
    let plain = generated("api-plain", "");
    let text = generated(
        "api",
        &fixes(&[
            "register = 'PUMP*.VALVE{A..C}'; array = 'VALVE%s'",
            "register = 'FAN.LIMIT_{LOW,HIGH}'; add.offset = 8",
            "register = 'FAN.LIMIT_{LOW,HIGH}'; array = 'LIMIT_%s'",
            "register = 'PUMP*.WORD*'; rename = 'CELL*'",
            "peripheral = 'PUMP*'; set.type-name = 'Mover'",
            "field = 'PUMP*.PUMP_CTRL.SPEED'; set.type-name = 'Pace'",
            "register = 'PUMP*.LEVEL'; \
             set = { forbid-modify = true, reset-mask = 0, write-from = 5 }",
            "cpu = true; expect.fpu = true; set = { fpu = false, priority-bits = 3 }",
        ]),
    );
    for expected in [
        "fn valve(self, n: usize)",
        "fn limit(self, n: usize)",
        "fn cell(self, n: usize)",
        "pub mod mover;",
        "pub enum Pace",
        "value!(Level, u32, NoModify)",
        "write_from!(Level, 0x0000_0005)",
        "NVIC_PRIO_BITS: u8 = 3",
    ] {
        assert!(text.contains(expected) && !plain.contains(expected), "{expected}");
    }
    assert!(plain.contains("eabihf") && !text.contains("eabihf"));
}

#[test]
fn every_reason_is_in_the_generated_docs() {
    let bodies = [
        "peripheral = 'PUMP1'; set = {}",
        "cluster = 'PUMP0.TANK*'; set = {}",
        "register = 'PUMP1.LEVEL'; set.reset = 1",
        "register = 'PUMP0.WORD5'; set = {}",
        "field = 'PUMP1.PUMP_STAT.DRY'; set = {}",
        "value = 'PUMP*.PUMP_CTRL.SPEED.1'; rename = 'Crawl'",
        "value = 'PUMP*.PUMP_CTRL.SPEED.0'; remove = true",
        "field = 'PUMP*.LEVEL.B4'; remove = true",
        "register = 'PUMP*.VALVEC'; remove = true",
        "peripheral = 'FAN'; remove = true",
        "interrupt = 'Lamp'; add.number = 9",
        "cpu = true; set.mpu = false",
    ];
    let with_reason = |(n, body)| fixes(&[body]).replace("A test.", &format!("Erratum {n}."));
    let text = generated("reasons", &String::from_iter((0..).zip(bodies).map(with_reason)));
    let is_lost = |(n, _): &(usize, &str)| !text.contains(&format!("Erratum {n}."));
    assert_eq!(Vec::from_iter((0..).zip(bodies).filter(is_lost)), []);
}

#[test]
fn the_configs_files_come_before_those_of_the_command_line() {
    file("order/first.toml", fixes(&["register = 'FAN.RPM'; rename = 'TURNS'"]));
    let windows = fixes(&["register = 'FAN.TURNS'; rename = 'REVS'"]).replace('\n', "\r\n");
    let second = file("order/second.toml", format!("\u{FEFF}format = 1\r\n{windows}"));
    let config = file("order/pacsmith.toml", "fixes = ['first.toml']");
    run(pacsmith!("map", fixture("pump.svd"), "--config", config, "--fix", second))
        .succeeded()
        .printed("REVS");
}

#[test]
fn the_manuals_examples_apply_to_s32k144() {
    let manual = read(&root().join("docs/reference/fixes.md"));
    let blocks = manual.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let examples: Vec<&str> = blocks.filter(|block| block.contains("[[fix]]")).collect();
    let path = file("manual.toml", examples.concat());
    let map = Map::of(&vendor_svd("S32K144"), &["--fix", path.to_str().unwrap()]);
    assert_eq!(map.mask("WDOG.TOVAL.TIMEOUT"), 0xFFFF);
    assert_eq!(map.address("CSE_PRAM.PAGE7.WORD3"), 0x1400_107C);
    assert!(map.variants("PCC.LPUART0.PCS").contains("6=SpllDiv2"));
}
