//! Vendor text stays text, wherever it goes.

use pacsmith_test_support::{cargo, generate, pacsmith, read, run, scratch, tree, write};

use super::{linked, saved, zipped};

/// Each of these is used as every kind of name, and as every description.
const TEXTS: &[&str] = &[
    "a */ compile_error!(\"out\"); /*",
    "b\ncompile_error!(\"out\");\n//",
    "c\\n\\n```\\npanic!()\\n```\n\n    panic!()\n\n~~~rust\npanic!()\n~~~",
    "d\"\"\"\n[dependencies]\nevil = \"1\"\n'''\\",
    "e = 0); INCLUDE evil.x /* ;",
    "../../../escaped",
    "/absolute\\..\\C:escaped",
    "=1+1,\"x\"\r\n@SUM(A1)",
    "+cmd|' /C x'!A0",
    "-2",
    "f\u{1B}[2J\u{9B}31m\u{7F}\u{85}\u{202E}\u{2066}\u{2028}\rg",
    "<script>h</script> [link] [a]: b ![c](d) http://e.f <g@h> {i} {",
    "# j\n> k\n| l |\n--- `m",
    "n\n::error::forged",
    "con",
    "lib",
    "???",
    "名前",
];

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | ' ' => c.to_string(),
        _ => format!("&#{};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}

/// A device with a peripheral for each text. `shift` moves bits, so that two devices differ.
fn hostile_svd(device_name: &str, shift: usize) -> String {
    let peripherals = TEXTS.iter().enumerate().map(|(n, text)| {
        let text = escaped(text);
        let head = format!("<name>{text}</name><description>{text}</description>");
        let array = format!(
            "<name>{text}%s</name><description>{text}</description><dim>2</dim>\
             <dimIncrement>4</dimIncrement><dimIndex>*/,\"]</dimIndex>"
        );
        let group =
            if n % 2 == 0 { format!("<groupName>{text}</groupName>") } else { String::new() };
        // The value 9 does not fit, so that a warning quotes the text too.
        let values = [1, 2, 9].map(|value| {
            format!("<enumeratedValue>{head}<value>{value}</value></enumeratedValue>")
        });
        let fields = format!(
            "<fields><field>{head}<bitOffset>{}</bitOffset><bitWidth>3</bitWidth><enumeratedValues>\
             <name>{text}</name>{}<enumeratedValue>{head}<isDefault>true</isDefault>\
             </enumeratedValue></enumeratedValues></field><field>{head}<bitRange>[31:31]</bitRange>\
             <modifiedWriteValues>oneToClear</modifiedWriteValues></field></fields>",
            n + shift,
            values.concat(),
        );
        format!(
            "<peripheral>{head}{group}<baseAddress>{}</baseAddress>\
             <interrupt>{head}<value>{n}</value></interrupt><registers>\
             <register>{head}<addressOffset>0</addressOffset>{fields}</register>\
             <cluster>{head}<addressOffset>16</addressOffset>\
             <register>{array}<addressOffset>0</addressOffset></register></cluster>\
             </registers></peripheral>\n",
            0x4000_0000 + n * 0x100
        )
    });
    let all = escaped(&TEXTS.join("\n"));
    format!(
        "<device><name>{}</name><vendor>{all}</vendor><version>{all}</version>\
         <description>{all}</description><licenseText>{all}</licenseText>\
         <cpu><name>CM4</name><fpuPresent>1</fpuPresent><nvicPrioBits>4</nvicPrioBits></cpu>\
         <size>32</size><resetValue>0</resetValue><peripherals>{}</peripherals></device>",
        escaped(device_name),
        peripherals.collect::<String>()
    )
}

/// As many of the texts as fit in one name.
fn device_name() -> String {
    [TEXTS[5], TEXTS[0], TEXTS[1], TEXTS[3], TEXTS[4], TEXTS[10], TEXTS[13]].concat()
}

#[track_caller]
fn assert_inert(output: &str, what: &str) {
    let drives = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    for line in output.split('\n') {
        let is_forged = line.starts_with("::error::forged") || line.starts_with("compile_error!");
        assert!(!line.contains(drives) && !is_forged, "{what} has the line {line:?}");
    }
}

#[test]
fn it_stays_inside_docs_manifest_and_linker_script() {
    let svd = saved("hostile-crate.svd", hostile_svd(&device_name(), 0));
    let pac = generate!("input-hostile-pac", svd, "--crate-name", "hostile-pac");
    for (path, bytes) in tree(&pac).iter().filter(|(path, _)| !path.starts_with("LICENSE")) {
        assert_inert(std::str::from_utf8(bytes).unwrap(), path);
    }
    let manifest: toml::Table = read(&pac.join("Cargo.toml")).parse().unwrap();
    assert!(manifest["dependencies"].get("evil").is_none());
    assert!(manifest["package"]["description"].as_str().unwrap().contains("evil = \"1\""));

    let script = read(&pac.join("device.x"));
    let symbols =
        script.split("PROVIDE(").skip(1).map(|rest| Some(rest.split_once(" = DEFINED(")?.0));
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    assert_eq!(
        symbols.map(|name| name.is_some_and(is_plain)).collect::<Vec<_>>(),
        [true; TEXTS.len()]
    );
    let program = "#![no_std]\n#![no_main]\nuse {pac as _, panic_halt as _};\n\
                   #[cortex_m_rt::entry]\nfn main() -> ! { panic!() }";
    linked("input-hostile", &pac, program);

    // As a member of a workspace, the crate's docs can be built and tested.
    let folder = scratch("input-hostile-docs");
    let manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"pac\"]\n";
    write(&folder.join("Cargo.toml"), manifest);
    for (path, bytes) in tree(&pac) {
        write(&folder.join("pac").join(path), bytes);
    }
    for arguments in [["check", "--features=mock"], ["doc", "--no-deps"]] {
        let built = run(cargo(&folder).args(arguments)).succeeded();
        assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    }
    run(cargo(&folder).args(["test", "--doc"])).succeeded().printed("running 0 tests");
}

#[test]
fn it_chooses_no_path() {
    for (n, name) in
        [TEXTS[5], TEXTS[6], "..", "con", "???", &device_name()].into_iter().enumerate()
    {
        let outer = tempfile::tempdir().unwrap();
        let start = outer.path().join("a/b/c/d");
        std::fs::create_dir_all(&start).unwrap();
        let svd = saved(&format!("hostile-path-{n}.svd"), hostile_svd(name, 0));
        run(pacsmith!("generate", svd).current_dir(&start)).succeeded();
        let paths: Vec<String> = tree(outer.path()).into_keys().collect();
        assert!(paths.len() > TEXTS.len());
        for path in paths {
            let (folder, file) = path.strip_prefix("a/b/c/d/").unwrap().split_once('/').unwrap();
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
            assert!(folder.ends_with("-pac") && path.chars().all(is_plain), "{path}");
            assert_ne!(file, "src/con.rs", "Windows cannot hold this file");
        }
    }
}

#[test]
fn it_stays_inside_its_csv_cell() {
    let svd = saved("hostile-csv.svd", hostile_svd("D", 0));
    let table = run(pacsmith!("map", svd, "--format", "csv")).succeeded().stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.iter().filter(|row| &row[0] == "base").count(), TEXTS.len());
    assert_eq!(table.lines().count(), rows.len() + 1, "a cell holds a line break");
    for cell in rows.iter().flatten() {
        assert!(!cell.starts_with(['=', '+', '-', '@']), "a spreadsheet would evaluate {cell:?}");
    }
}

#[test]
fn it_survives_an_export() {
    let svd = saved("hostile-export.svd", hostile_svd(&device_name(), 0));
    let copy = run(pacsmith!("map", &svd, "--format=svd")).succeeded().stdout;
    let rows = |svd| run(pacsmith!("map", svd, "--format=csv")).succeeded().stdout;
    assert_eq!(rows(saved("hostile-exported.svd", copy)), rows(svd));
}

#[test]
fn it_does_not_drive_the_terminal() {
    let [old, new] = [0, 1].map(|shift| {
        let path = saved(&format!("hostile-{shift}.svd"), hostile_svd(&device_name(), shift));
        path.to_str().unwrap().to_owned()
    });
    let folder = tempfile::tempdir().unwrap();
    let register = format!("{:#x}", 0x4000_0000 + 10 * 0x100);
    for arguments in [
        &["generate", &old, "--timings", "-o", folder.path().to_str().unwrap()][..],
        &["check", &new, "-o", folder.path().to_str().unwrap()],
        &["map", &old],
        &["map", &old, "--format", "json"],
        &["map", &old, "--format", "csv"],
        &["map", &old, "--format", "svd"],
        &["map", &old, "--format", "html"],
        &["map", &old, "--format", "gdb"],
        &["decode", &old, "--register", &register, "--value", "0x400"],
        &["lint", &old],
        &["lint", &old, "--format", "github"],
        &["diff", &old, &new],
        &["diff", &old, &new, "--format", "markdown"],
    ] {
        let ran = run(pacsmith!().args(arguments));
        assert!(matches!(ran.code, Some(0 | 1)) && !ran.stdout.is_empty(), "{ran:?}");
        assert_inert(&(ran.stdout + &ran.stderr), &arguments.join(" "));
    }
}

#[test]
fn it_does_not_drive_the_terminal_through_a_message() {
    let text = escaped(&[TEXTS[10], TEXTS[13]].concat());
    let register = |attribute: &str, body: &str| {
        let name = format!("<name>{text}</name><addressOffset>0</addressOffset>");
        super::svd("D", &format!("<register {attribute}>{name}{body}</register>")).into_bytes()
    };
    let devices = format!("<device Dname='{text}'/><device Dname='B'/>");
    let one_device = format!("<device Dname='{text}'><debug svd='{text}'/></device>");
    let pack = |devices| {
        zipped(&[("a.pdsc", &format!("<package><devices>{devices}</devices></package>"))])
    };
    let inputs = [
        register("", &format!("<size>{text}</size>")),
        register(&format!("derivedFrom='x{text}'"), ""),
        register(&format!("derivedFrom='{text}'"), ""),
        register("", "<dim>2</dim><dimIncrement>4</dimIncrement>"),
        register("", "<size>0</size>"),
        register("", "<misaligned/><size>24</size>"),
        pack(devices),
        pack(one_device),
    ];
    for (n, input) in inputs.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let ran = run(pacsmith!(
            "generate",
            saved(&format!("hostile-message-{n}"), input),
            "-o",
            folder.path()
        ));
        assert!(ran.stderr.contains("forged"), "{ran:?}");
        assert_inert(&ran.stderr, &format!("message {n}"));
    }
}
