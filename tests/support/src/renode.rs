//! Renode's models of whole chips.

use std::path::Path;
use std::process::Command;

use crate::{RENODE, Run, read, root, run, write};

/// Renode finds its platforms only when it starts in this folder of its installation.
const HOME: &str = "share/renode-cli";

/// Runs a script that ends in `quit`. Renode keeps its settings beside it.
pub fn renode(script: &Path) -> Run {
    let (prefix, mut renode) = (root().join(RENODE), Command::new("timeout"));
    renode.arg("300").arg(prefix.join("bin/renode"));
    renode.args(["--disable-gui", "--console", "--plain"]).arg(script);
    renode.env("CONDA_PREFIX", &prefix).env("DOTNET_ROOT", prefix.join("lib/dotnet"));
    // A run is too short for .NET to gain by profiling it.
    renode.env("DOTNET_TieredPGO", "0");
    renode.env("XDG_CONFIG_HOME", script.parent().expect("a file has a folder"));
    run(renode.current_dir(prefix.join(HOME))).succeeded()
}

pub struct Platform {
    file: &'static str,
    /// What is added to that file.
    more: &'static str,
    /// The commands that make the core begin at the image's vectors.
    start: &'static str,
}

impl Platform {
    /// The platform has no PCC, so memory keeps the gates' bits.
    pub const S32K118: Self = Self {
        file: "s32k118.repl",
        more: "pcc: Memory.ArrayMemory @ sysbus 0x40065000\n    size: 0x1000\n\
               semihosting: UART.SemihostingUart @ cpu",
        start: "cpu VectorTableOffset 0",
    };

    /// Renode has no boot firmware, so a command follows the header in its place.
    pub const S32K388: Self = Self {
        file: "nxp-s32k388.repl",
        more: "semihosting: UART.SemihostingUart @ cpu0",
        start: "cpu0 VectorTableOffset `sysbus ReadDoubleWord 0x40000C`\n\
                cpu1 IsHalted true\ncpu2 IsHalted true\ncpu3 IsHalted true",
    };

    /// What an image prints in its first 50 ms, on a UART or on `CPU.semihosting`. The run's files go
    /// into `folder`.
    pub fn printed(&self, image: &Path, folder: &Path, port: &str) -> String {
        let (Self { file, more, start }, home) = (self, root().join(RENODE).join(HOME));
        let [description, script, output] =
            ["chip.repl", "run.resc", "uart.txt"].map(|it| folder.join(it));
        // That line would download a file which only the log needs.
        let lines = read(&home.join("platforms/cpus").join(file));
        let lines = lines.lines().filter(|line| !line.contains("ApplySVD"));
        write(&description, lines.chain([*more, ""]).collect::<Vec<_>>().join("\n"));
        let _ = std::fs::remove_file(&output);
        let [description, image, uart] = [&*description, image, &output].map(Path::display);
        write(
            &script,
            format!(
                "mach create\nmachine LoadPlatformDescription @{description}\n\
                 sysbus LoadELF @{image}\n{start}\n{port} CreateFileBackend @{uart} true\n\
                 emulation RunFor \"0.05\"\nquit\n"
            ),
        );
        let ran = renode(&script);
        assert!(output.exists(), "{}", ran.stdout);
        read(&output)
    }
}
