//! Follows the walk-through as its reader does. docs/development/testing.md says how blocks are marked.

use std::path::{Path, PathBuf};
use std::process::Command;

use pacsmith_test_support::{RENODE, cargo, read, root, run, scratch, write};

use super::markdown::{Block, Page};

fn blocks() -> Vec<Block> {
    Page::read(&root().join("docs/getting-started.md")).blocks
}

/// The reader's terminal.
struct Shell {
    folder: PathBuf,
    /// What the last commands have printed.
    printed: String,
}

impl Shell {
    fn run(&mut self, commands: &str) {
        let (renode, state) = (root().join(RENODE), scratch("docs-shell"));
        let pacsmith = Path::new(env!("CARGO_BIN_EXE_pacsmith")).parent().unwrap().to_owned();
        let path = std::env::var_os("PATH").unwrap();
        let path = [pacsmith, renode.join("bin")].into_iter().chain(std::env::split_paths(&path));

        let script = format!("exec 2>&1\n{commands}\npwd > \"$LAST_FOLDER\"");
        let mut bash = Command::new("timeout");
        bash.args(["900", "bash", "-e", "-c", &script]).current_dir(&self.folder);
        bash.envs(cargo(&self.folder).get_envs().filter_map(|(key, value)| Some((key, value?))));
        bash.env("PATH", std::env::join_paths(path).unwrap());
        bash.env("CONDA_PREFIX", &renode).env("DOTNET_ROOT", renode.join("lib/dotnet"));
        bash.env("XDG_CONFIG_HOME", &state).env("LAST_FOLDER", state.join("folder"));
        self.printed = run(bash).succeeded().stdout;
        assert!(!self.printed.contains("warning:"), "{}", self.printed);
        self.folder = read(&state.join("folder")).trim_end().into();

        // The page's paths then lead to the builds that scratch packages share.
        let target = self.folder.join("target");
        if self.folder.join("Cargo.toml").exists() && !target.exists() {
            run(Command::new("ln").arg("-s").args([scratch("target"), target])).succeeded();
        }
    }

    /// `…` stands for any text.
    fn has_printed(&self, wanted: &str) -> bool {
        self.printed.lines().any(|line| wanted.split('…').all(|part| line.contains(part)))
    }
}

#[test]
#[ignore = "needs Renode"]
fn its_commands_and_files_give_what_it_shows() {
    std::fs::remove_dir_all(scratch("docs-getting-started")).unwrap();
    let mut shell = Shell { folder: scratch("docs-getting-started"), printed: String::new() };
    for Block { fence, code } in blocks() {
        match fence.as_str() {
            "sh" => shell.run(&code),
            "sh,manual" => {}
            "text" => {
                for line in code.lines() {
                    assert!(shell.has_printed(line), "{line:?} is not in:\n{}", shell.printed);
                }
            }
            _ => {
                assert!(fence.ends_with(",file"), "nothing checks a block of {fence:?}");
                let name = code.lines().next().unwrap().trim_start_matches(['/', '#', ' ']);
                write(&shell.folder.join(name), &code);
            }
        }
    }
}

#[test]
fn only_installing_and_flashing_are_left_untried() {
    let untried = blocks().into_iter().filter(|it| it.fence == "sh,manual");
    let allowed = ["cargo install", "rustup target", "micromamba create", "alias", "cargo run"];
    for line in untried.map(|it| it.code).collect::<String>().lines() {
        assert!(allowed.iter().any(|it| line.starts_with(it)), "{line}");
    }
}
