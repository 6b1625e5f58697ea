//! What the tests need besides Rust itself.

use std::path::Path;
use std::process::Command;

use pacsmith_test_support::{M0, M4};

use crate::shell::{Result, output, works};

/// A Debian package, and a command that succeeds if it is installed.
const PACKAGES: [(&str, &str, &[&str]); 4] = [
    ("qemu-system-arm", "qemu-system-arm", &["--version"]),
    ("gcc-arm-none-eabi", "arm-none-eabi-gcc", &["--version"]),
    ("pkg-config", "pkg-config", &["--version"]),
    ("libunicorn-dev", "pkg-config", &["--exists", "unicorn"]),
];

/// Installs what rustup can. The rest needs root, so it is only named.
pub fn ensure() -> Result {
    let mut commands = Vec::new();
    for target in [M0, M4] {
        if !has_target(target)? && !works("rustup", &["target", "add", target]) {
            commands.push(format!("rustup target add {target}"));
        }
    }
    for (tool, component) in [("clippy", "clippy"), ("fmt", "rustfmt")] {
        if !works("cargo", &[tool, "--version"])
            && !works("rustup", &["component", "add", component])
        {
            commands.push(format!("rustup component add {component}"));
        }
    }
    let missing = PACKAGES.iter().filter(|(_, program, arguments)| !works(program, arguments));
    let missing: Vec<&str> = missing.map(|(package, ..)| *package).collect();
    if !missing.is_empty() {
        commands.push(format!("sudo apt-get install {}", missing.join(" ")));
    }
    if commands.is_empty() {
        return Ok(());
    }
    let commands = commands.join("\n  ");
    Err(format!(
        "No test was run, because tools are missing. On Debian or Ubuntu, run:\n  {commands}"
    )
    .into())
}

pub fn has_target(target: &str) -> Result<bool> {
    let folder =
        output(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).is_dir())
}
