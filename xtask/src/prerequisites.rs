//! What the tests and benchmarks need besides Rust itself, and how it is installed.

use std::path::Path;
use std::process::{Command, Stdio};

use pacsmith_test_support::{M0, M4, RENODE, root};

use crate::shell::{Result, execute, output};

/// Where something comes from. The last part, where there is one, is a command that succeeds once
/// it is installed.
#[derive(Clone, Copy)]
enum Tool {
    Target(&'static str),
    Component(&'static str, &'static str),
    Debian(&'static str, &'static str),
    /// A package of conda-forge, and the folder under the root that it goes in.
    Conda(&'static str, &'static str),
}

const TOOLS: &[Tool] = &[
    Tool::Target(M0),
    Tool::Target(M4),
    Tool::Component("clippy", "cargo clippy --version"),
    Tool::Component("rustfmt", "cargo fmt --version"),
    Tool::Debian("git", "git --version"),
    Tool::Debian("qemu-system-arm", "qemu-system-arm --version"),
    Tool::Debian("gcc-arm-none-eabi", "arm-none-eabi-gcc --version"),
    Tool::Debian("strace", "strace -V"),
    Tool::Debian("chromium", "chromium --version"),
    Tool::Debian("pkg-config", "pkg-config --version"),
    Tool::Debian("libunicorn-dev", "pkg-config --exists unicorn"),
];

/// The large downloads, which only the `#[ignore]`d tests need.
const LARGE_TOOLS: &[Tool] = &[
    Tool::Conda("renode-cli=1.16.1", RENODE),
    Tool::Debian("gdb-multiarch", "gdb-multiarch --version"),
];

/// Beside a checkout on a machine where rustup cannot download, this builds the Cortex-M targets.
const TARGET_BUILDER: &str = "../shared/tools/cortex-m-targets";

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub with_large_tools: bool,
    pub only_list: bool,
}

pub fn ensure_for_tests(options: Options) -> Result {
    let tools = [TOOLS, if options.with_large_tools { LARGE_TOOLS } else { &[] }].concat();
    ensure("tests", tools, options.only_list)
}

pub fn ensure_for_benchmarks() -> Result {
    ensure("benchmarks", TOOLS.to_vec(), false)
}

/// Installs what is missing, and says so. It fails if anything is missing afterwards.
fn ensure(task: &str, tools: Vec<Tool>, only_list: bool) -> Result {
    let mut missing = missing_among(tools)?;
    if !missing.is_empty() && !only_list {
        eprintln!("Installing what the {task} need: {}", names(&missing));
        for words in installation(&missing) {
            eprintln!("  {}", words.join(" "));
            let mut command = Command::new(&words[0]);
            // One installer may fail where the others work. What stays missing is named below.
            if let Err(error) = execute(command.args(&words[1..]).current_dir(root())) {
                eprintln!("{error}");
            }
        }
        missing = missing_among(missing)?;
    }
    if missing.is_empty() {
        return Ok(());
    }
    let commands: String =
        installation(&missing).iter().map(|words| format!("\n  {}", words.join(" "))).collect();
    let names = names(&missing);
    Err(format!("The {task} need {names}. On Debian or Ubuntu, this installs them:{commands}")
        .into())
}

pub fn has_target(target: &str) -> Result<bool> {
    let folder =
        output(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).is_dir())
}

impl Tool {
    fn name(self) -> &'static str {
        let (Self::Target(name)
        | Self::Component(name, _)
        | Self::Debian(name, _)
        | Self::Conda(name, _)) = self;
        name
    }

    fn is_installed(self) -> Result<bool> {
        let check = match self {
            Self::Target(target) => return has_target(target),
            Self::Conda(_, folder) => {
                return Ok(root().join(folder).join("conda-meta/history").is_file());
            }
            Self::Component(_, check) | Self::Debian(_, check) => words(check),
        };
        let mut command = Command::new(&check[0]);
        command.args(&check[1..]);
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
        Ok(status.is_ok_and(|status| status.success()))
    }
}

fn missing_among(tools: Vec<Tool>) -> Result<Vec<Tool>> {
    let mut missing = Vec::new();
    for tool in tools {
        if !tool.is_installed()? {
            missing.push(tool);
        }
    }
    Ok(missing)
}

fn names(tools: &[Tool]) -> String {
    tools.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ")
}

/// The commands that install these tools, each as its words.
fn installation(tools: &[Tool]) -> Vec<Vec<String>> {
    let (mut commands, mut debian_packages) = (Vec::new(), Vec::new());
    for &tool in tools {
        match tool {
            Tool::Target(target) if root().join(TARGET_BUILDER).is_file() => {
                commands
                    .push(vec![root().join(TARGET_BUILDER).display().to_string(), target.into()]);
            }
            Tool::Target(target) => commands.push(words(&format!("rustup target add {target}"))),
            Tool::Component(name, _) => {
                commands.push(words(&format!("rustup component add {name}")))
            }
            Tool::Conda(package, folder) => {
                let mut command =
                    words("micromamba create -y -q --override-channels -c conda-forge -p");
                command.extend([root().join(folder).display().to_string(), package.into()]);
                commands.push(command);
            }
            Tool::Debian(package, _) => debian_packages.push(package),
        }
    }
    if !debian_packages.is_empty() {
        let is_root = output(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
        let sudo = if is_root { "" } else { "sudo" };
        commands.push(words(&format!("{sudo} apt-get update -qq")));
        commands.push(words(&format!(
            "{sudo} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends {}",
            debian_packages.join(" ")
        )));
    }
    commands
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_missing_is_installed_and_debian_s_packages_at_once() {
        let tools = vec![
            Tool::Debian("kiln", "no-such-kiln --version"),
            Tool::Debian("present", "rustc --version"),
            Tool::Component("glaze", "rustc --no-such-option"),
            Tool::Debian("rack", "rustc --no-such-option"),
        ];
        let commands = installation(&missing_among(tools).unwrap());
        let commands: Vec<String> = commands.iter().map(|words| words.join(" ")).collect();
        let [component, update, install] = &commands[..] else { panic!("{commands:?}") };
        assert_eq!(component, "rustup component add glaze");
        assert!(update.ends_with("apt-get update -qq"), "{update}");
        assert!(install.ends_with(" --no-install-recommends kiln rack"), "{install}");
    }
}
