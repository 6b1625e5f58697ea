//! `init`, the manual, and how the command behaves towards its terminal.

use std::path::Path;
use std::process::Stdio;

use pacsmith_test_support::{
    M0, Run, cargo, pacsmith, read, run, sample_svd, scratch, tree, vendor_svd, write,
};

fn pacsmith_in(folder: &Path, arguments: &[&str]) -> Run {
    run(pacsmith!().args(arguments).current_dir(folder))
}

/// Turns every setting that the config has as a comment on.
fn enable_comments(folder: &Path) {
    let config = read(&folder.join("pacsmith.toml"));
    let is_setting = |line: &&str| line.contains(" = ") || ["[package]", "[memory]"].contains(line);
    let lines =
        config.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    write(&folder.join("pacsmith.toml"), lines.collect::<Vec<_>>().join("\n"));
    write(&folder.join("fixes.toml"), "");
}

#[test]
fn init_shows_a_known_memory_map_as_it_is() {
    let (project, svd) = (tempfile::tempdir().unwrap(), vendor_svd("S32K142"));
    pacsmith_in(project.path(), &["init", svd.to_str().unwrap()]).succeeded();
    pacsmith_in(project.path(), &["generate"]).succeeded();
    enable_comments(project.path());
    assert!(
        read(&project.path().join("pacsmith.toml")).contains("start = 0x1fffc000, size = \"16K\"")
    );
    pacsmith_in(project.path(), &["check"]).succeeded();
}

#[test]
fn no_skeleton_is_written_that_could_lock_the_chip() {
    let project = tempfile::tempdir().unwrap();
    write(
        &project.path().join("chip.svd"),
        read(&sample_svd()).replace("<name>TRIM<", "<name>FSEC<"),
    );
    pacsmith_in(project.path(), &["init", "chip.svd"]).succeeded();
    enable_comments(project.path());
    pacsmith_in(project.path(), &["init", "--firmware"]).exited(2).said("flash-config");
    assert!(!project.path().join("firmware").exists());
}

#[test]
fn init_writes_a_config_whose_comments_all_work() {
    let project = tempfile::tempdir().unwrap();
    let (folder, config) = (project.path(), project.path().join("pacsmith.toml"));
    write(&folder.join("my \"chip\".svd"), read(&sample_svd()));
    pacsmith_in(folder, &["init", "my \"chip\".svd"]).succeeded();
    pacsmith_in(folder, &["generate"]).succeeded().printed("in pottery1-pac");

    // In a folder below, the config serves a command that names no input.
    let below = &folder.join("a/b");
    std::fs::create_dir_all(below).unwrap();
    pacsmith_in(below, &["map", "KILN1.CTRL"]).succeeded().printed("FUEL").said("pacsmith.toml");
    pacsmith_in(below, &["init"]).exited(2).said("no SVD file was named");
    let whole = read(&config);
    write(&config, whole.replace("\noutput =", "\n# "));
    pacsmith_in(below, &["check"]).succeeded();
    write(&config, "broken");
    pacsmith_in(below, &["map", sample_svd().to_str().unwrap()]).succeeded();
    write(&config, whole);

    let before = read(&config);
    pacsmith_in(folder, &["init", "my \"chip\".svd"]).exited(2).said("already");
    pacsmith_in(folder, &["init", "--firmware"]).exited(2).said("[memory]");
    assert_eq!(read(&config), before);

    enable_comments(folder);
    pacsmith_in(folder, &["init", "--firmware"]).succeeded();
    let before = tree(folder);
    assert!(before.contains_key("firmware/src/tests.rs"));
    assert_eq!(read(&folder.join("firmware/.gitignore")), "/target/\n");
    assert!(!before.contains_key("firmware/renode.resc"), "nothing says how to emulate this chip");
    pacsmith_in(folder, &["init", "--firmware"]).exited(2).said("refusing to overwrite");
    assert_eq!(tree(folder), before);
}

#[test]
#[ignore = "slow"]
fn the_firmware_skeleton_builds_and_is_safe_to_flash() {
    let project = tempfile::tempdir().unwrap();
    let svd = vendor_svd("S32K118");
    pacsmith_in(project.path(), &["init", svd.to_str().unwrap(), "--firmware"]).succeeded();
    let mut cargo = cargo(&project.path().join("firmware"));
    // With debug information, as a user's first build has.
    let built = run(cargo.arg("build").env_remove("CARGO_PROFILE_DEV_DEBUG")).succeeded();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    // No test can run on the chip, so none may be reported as passed.
    let mut test = pacsmith_test_support::cargo(&project.path().join("firmware"));
    assert_eq!(run(test.arg("test").env_remove("CARGO_PROFILE_DEV_DEBUG")).stdout, "");
    let image = scratch("target").join(M0).join("debug/firmware");
    let report =
        pacsmith_in(project.path(), &["inspect", image.to_str().unwrap()]).succeeded().stdout;
    let mut entries = report.lines().filter(|line| line.contains(".."));
    assert!(
        report.contains("__INIT_TABLE") && !entries.any(|it| it.contains(" 0 bytes")),
        "{report}"
    );

    // As in Renode's own description of the S32K118.
    let script = read(&project.path().join("firmware/renode.resc"));
    for part in [
        "cpuType: \"cortex-m0+\"",
        "sram_u: Memory.MappedMemory @ sysbus 0x20000000 { size: 0x5800 }",
        "lpuart1: UART.NXP_LPUART @ sysbus 0x4006B000 { IRQ -> nvic@30 }",
    ] {
        assert!(script.contains(part), "{part} is not in {script}");
    }
}

#[test]
fn completions_and_the_manual_know_the_commands() {
    run(pacsmith!("completions", "bash")).succeeded().printed("--no-profile");
    run(pacsmith!("man")).succeeded().printed(".TH pacsmith 1").printed("generate");
    let folder = tempfile::tempdir().unwrap();
    run(pacsmith!("man", "-o", folder.path())).succeeded();
    assert!(read(&folder.path().join("pacsmith-generate.1")).contains("timings"));
}

#[test]
fn colour_is_for_those_who_want_it() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = pacsmith!("generate", "absent.svd");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied());
        run(command).exited(2).stderr.contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for mut command in
        [pacsmith!("map", sample_svd()), pacsmith!("completions", "zsh"), pacsmith!("--help")]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = run(command.stdout(writer).stderr(Stdio::piped())).succeeded();
        assert_eq!(ended.stderr, "");
    }
}

#[test]
fn init_names_the_chip_as_probe_rs_does_or_says_that_it_cannot() {
    let started = |chip: &str| {
        let project = tempfile::tempdir().unwrap();
        let run = pacsmith_in(project.path(), &["init", "--chip", chip, "--firmware"]).succeeded();
        (run, std::fs::read_to_string(project.path().join("firmware/.cargo/config.toml")).unwrap())
    };
    assert!(started("S32K144").1.contains("\"--chip\", \"S32K144HFxxxLLx\"]"));
    let (run, config) = started("S32K118");
    run.said("probe-rs 0.32 does not know the S32K118");
    assert!(!config.contains("\nrunner"), "{config}");
}

#[test]
fn init_says_where_probe_rs_opens_the_clock_gates() {
    for (chip, is_said) in [("S32K312", true), ("S32K118", false)] {
        let project = tempfile::tempdir().unwrap();
        let said = pacsmith_in(project.path(), &["init", "--chip", chip]).succeeded().stderr;
        assert_eq!(said.contains("probe-rs 0.32 opens nearly every clock gate"), is_said, "{said}");
    }
}
