//! The three generators on the S32K144: what generating costs, and what checking the crate does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pacsmith_test_support::{M4, cargo, root, tree, vendor_svd, write};

use super::measure::{Cost, compare};
use super::{folder, table, verdict};
use crate::shell::{self, Result, execute, output};

const PEERS: [&str; 2] = ["svd2rust@0.37.1", "svd2pac@0.8.0"];

/// svd2rust leaves the manifest to its user.
const SVD2RUST_MANIFEST: &str = r#"[package]
name = "s32k144-svd2rust"
edition = "2021"

[lib]
path = "lib.rs"

[dependencies]
cortex-m = "0.7"
vcell = "0.1"

[lints.rust]
unexpected_cfgs = "allow"
"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Pacsmith,
    Svd2rust,
    Svd2pac,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Pacsmith, Self::Svd2rust, Self::Svd2pac];

    pub fn install_peers() -> Result {
        let mut install = shell::cargo();
        execute(
            install
                .args(["install", "--locked", "--root"])
                .arg(root().join("target/peers"))
                .args(PEERS),
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pacsmith => "pacsmith",
            Self::Svd2rust => "svd2rust",
            Self::Svd2pac => "svd2pac",
        }
    }

    /// The features that bring in every peripheral.
    pub fn features(self) -> &'static [&'static str] {
        if self == Self::Svd2pac { &["all"] } else { &[] }
    }

    /// The command that generates a crate into `into`, which is emptied first.
    pub fn command(self, svd: &Path, into: &Path) -> Result<Command> {
        fs::remove_dir_all(into)?;
        fs::create_dir(into)?;
        let programs = if self == Self::Pacsmith { "target/release" } else { "target/peers/bin" };
        let mut command = Command::new(root().join(programs).join(self.name()));
        command.current_dir(folder("empty"));
        match self {
            Self::Pacsmith => command.arg("generate").arg(svd).arg("-o").arg(into),
            Self::Svd2rust => command.arg("-i").arg(svd).arg("-o").arg(into),
            Self::Svd2pac => command.args(["--target", "cortex-m"]).arg(svd).arg(into),
        };
        Ok(command)
    }

    /// Generates the S32K144 crate, ready to be built.
    pub fn s32k144(self) -> Result<PathBuf> {
        let into = folder(self.name());
        output(&mut self.command(&vendor_svd("S32K144"), &into)?)?;
        if self == Self::Svd2rust {
            write(&into.join("Cargo.toml"), SVD2RUST_MANIFEST);
        }
        // Otherwise cargo would take it for a stray member of this project's workspace.
        let manifest = fs::read_to_string(into.join("Cargo.toml"))?;
        write(&into.join("Cargo.toml"), manifest.replace("[workspace]", "") + "\n[workspace]\n");
        Ok(into)
    }
}

struct Figures {
    generating: Cost,
    lines: f64,
    checking: Cost,
}

impl Tool {
    fn root_file(self) -> PathBuf {
        folder(self.name()).join(if self == Self::Svd2rust { "lib.rs" } else { "src/lib.rs" })
    }

    /// Generates the crate, and counts its lines of Rust.
    fn lines(self) -> Result<f64> {
        let pac = self.s32k144()?;
        if self == Self::Svd2rust {
            // Its output is one line. An empty config keeps this project's style out of the count.
            write(&pac.join("rustfmt.toml"), "");
            output(Command::new("rustfmt").arg("--edition=2021").arg(self.root_file()))?;
        }
        let sources = tree(&pac).into_iter().filter(|(path, _)| path.ends_with(".rs"));
        Ok(sources.flat_map(|(_, text)| text).filter(|&byte| byte == b'\n').count() as f64)
    }

    /// The command that checks the generated crate from scratch.
    fn check(self) -> Result<Command> {
        let root_file = fs::File::options().write(true).open(self.root_file())?;
        root_file.set_modified(std::time::SystemTime::now())?;
        let mut check = cargo(&folder(self.name()));
        check.args(["check", "--target", M4, "--features", &self.features().join(",")]);
        Ok(check)
    }
}

fn figures() -> Result<[Figures; 3]> {
    eprintln!("generating and checking three crates");
    let svd = vendor_svd("S32K144");
    let generating = compare(9, Tool::ALL, |tool| tool.command(&svd, &folder(tool.name())))?;
    let lines = Tool::ALL.into_iter().map(Tool::lines).collect::<Result<Vec<_>>>()?;
    // The first check builds the dependencies, which are not the crate's cost.
    compare(1, Tool::ALL, Tool::check)?;
    let checking = compare(3, Tool::ALL, Tool::check)?;
    Ok([0, 1, 2].map(|at| Figures {
        generating: generating[at],
        lines: lines[at],
        checking: checking[at],
    }))
}

pub fn report() -> Result {
    let all = figures()?;
    let row = |name: &str,
               decimals: usize,
               figure: fn(&Figures) -> f64,
               target: &str,
               is_met: fn(f64, f64) -> bool| {
        let [ours, svd2rust, svd2pac] = [0, 1, 2].map(|tool| figure(&all[tool]));
        let peer = |theirs: f64| format!("{theirs:.decimals$} ({:.1}×)", theirs / ours);
        let verdict = verdict(target, is_met(ours, svd2rust));
        vec![name.to_owned(), format!("{ours:.decimals$}"), peer(svd2rust), peer(svd2pac), verdict]
    };
    let rows = [
        row(
            "Generate, s",
            3,
            |f| f.generating.seconds,
            "4× faster than svd2rust",
            |a, b| b >= 4.0 * a,
        ),
        row(
            "Generator's memory, MB",
            0,
            |f| f.generating.megabytes,
            "100",
            |ours, _| ours <= 100.0,
        ),
        row("Lines generated", 0, |f| f.lines, "50,000", |ours, _| ours <= 50_000.0),
        row(
            "`cargo check`, CPU s",
            2,
            |f| f.checking.cpu_seconds,
            "12× faster than svd2rust",
            |a, b| b >= 12.0 * a,
        ),
        row("rustc's memory, MB", 0, |f| f.checking.megabytes, "350", |ours, _| ours <= 350.0),
    ];
    table("The crate", &["S32K144", "pacsmith", "svd2rust", "svd2pac", "Target"], &rows);
    Ok(())
}
