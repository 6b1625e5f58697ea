//! What the command writes and refuses. Nothing is compiled here.

use std::path::Path;

use pacsmith_test_support::{Run, pacsmith, read, run, sample_svd, tree, write};

use super::{empty, fixture};

const MEMORY: &str = "[memory]\nflash = { start = 0, size = \"64K\" }\nram = { start = 0x2000_0000, size = \"8K\" }\n";

/// A folder with two SVDs and this config.
fn folder(name: &str, config: &str) -> std::path::PathBuf {
    let (folder, svd) = (empty(name), read(&fixture("board.svd")));
    write(&folder.join("board.svd"), &svd);
    write(&folder.join("other.svd"), svd.replace("BOARD", "BOARD2"));
    write(&folder.join("pacsmith.toml"), config);
    folder
}

fn self_test(folder: &Path, flags: &[&str]) -> Run {
    run(pacsmith!("self-test").args(flags).current_dir(folder))
}

#[test]
fn it_holds_the_very_crate_of_the_config_and_takes_one_of_its_chips() {
    let folder = folder("family", &format!("svd = [\"board.svd\", \"other.svd\"]\n{MEMORY}"));
    self_test(&folder, &[]).exited(2).said("pick `--chip BOARD` or `--chip BOARD2`");
    self_test(&folder, &["--chip=S32K144"]).exited(2).said("the config has no chip `S32K144`");
    self_test(&folder, &["--chip=board2"]).succeeded().printed("cargo run --release");
    run(pacsmith!("generate", "-o", "own").current_dir(&folder)).succeeded();
    assert!(tree(&folder.join("self-test/pac")) == tree(&folder.join("own")));
    assert!(read(&folder.join("self-test/Cargo.toml")).contains(r#"["startup", "board2"]"#));
    let runner = r#"["probe-rs", "run", "--chip", "BOARD2", "--no-catch-hardfault"]"#;
    assert!(read(&folder.join("self-test/.cargo/config.toml")).contains(runner));
}

#[test]
fn it_replaces_only_its_own_unedited_files() {
    let folder = folder("files", &format!("svd = \"board.svd\"\nmodules = [\"extra\"]\n{MEMORY}"));
    self_test(&folder, &[]).succeeded().said("lacks your `modules`");
    write(&folder.join("self-test/report.txt"), "mine");
    self_test(&folder, &["--skip=GHOST"]).succeeded();
    assert!(read(&folder.join("self-test/src/chip.rs")).contains("GHOST: `--skip` names it"));
    assert_eq!(read(&folder.join("self-test/report.txt")), "mine");

    write(&folder.join("self-test/.cargo/config.toml"), "# My runner.");
    write(&folder.join("mine/src/main.rs"), "fn main() {}");
    run(pacsmith!("generate", "-o", "crate").current_dir(&folder)).succeeded();
    let before = tree(&folder);
    self_test(&folder, &[]).exited(2).said("config.toml").said("refusing to overwrite");
    self_test(&folder, &["-o", "mine"]).exited(2).said("main.rs").said("refusing to overwrite");
    self_test(&folder, &["-o", "crate"]).exited(2).said("holds a generated crate");
    assert!(tree(&folder) == before);
}

#[test]
fn it_says_why_a_chip_cannot_have_one() {
    let folder = folder("refusals", MEMORY);
    let svd = read(&fixture("board.svd"));
    write(&folder.join("locks.svd"), svd.replace("<name>BAUD<", "<name>FSEC<"));
    write(&folder.join("big.svd"), svd.replace("little<", "big<"));
    write(&folder.join("named.svd"), svd.replace("BOARD", "S32K388"));
    for (flags, cause) in [
        (&["board.svd", "--core=RV32IMAC"][..], "needs a Cortex-M core"),
        (&["board.svd", "--skip=UART.NONE"], "`--skip UART.NONE` names no register"),
        (&["locks.svd"], "flash configuration field"),
        (&["big.svd"], "little-endian"),
        (&["named.svd"], "only a profile knows"),
    ] {
        self_test(&folder, flags).exited(2).said(cause);
    }
    assert!(!folder.join("self-test").exists());
    run(pacsmith!("self-test", sample_svd())).exited(2).said("needs the chip's memory map");
}
