//! pacsmith as people get it: installed from an archive or from git, or used from a build script.

use std::path::Path;
use std::process::Command;

use pacsmith_test_support::{M4, cargo, root, run, scratch, vendor_svd, write};

/// `cargo`, set up so that all of these tests can share one unoptimised build of the libraries.
fn quick_cargo(folder: &Path) -> Command {
    let mut command = cargo(folder);
    command.args(["--config", "profile.dev.debug=false"]);
    command.args(["--config", "profile.dev.package.\"*\".opt-level=0"]);
    command
}

/// Installs pacsmith from `source`, and uses it in a folder far from the checkout.
fn install_and_use(source: &[&str]) {
    let home = tempfile::tempdir().unwrap();
    let mut install = quick_cargo(home.path());
    run(install.args(["install", "--debug", "--locked", "--root", "."]).args(source)).succeeded();
    std::fs::copy(vendor_svd("S32K116"), home.path().join("S32K116.svd")).unwrap();
    let pacsmith = |arguments: &[&str]| {
        let mut command = Command::new(home.path().join("bin/pacsmith"));
        run(command.args(arguments).current_dir(&home).env("CARGO_TARGET_DIR", scratch("target")))
    };
    pacsmith(&["init", "S32K116.svd"]).succeeded();
    pacsmith(&["generate"]).succeeded();
    pacsmith(&["verify"]).succeeded();
    run(cargo(&home.path().join("s32k116-pac")).arg("package")).succeeded();
}

#[test]
fn it_installs_from_its_archive() {
    run(cargo(root()).args(["package", "--package", "pacsmith", "--no-verify", "--allow-dirty"]))
        .succeeded();
    let name = concat!("pacsmith-", env!("CARGO_PKG_VERSION"));
    let archive = scratch("target").join(format!("package/{name}.crate"));
    let unpacked = tempfile::tempdir().unwrap();
    run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&unpacked)).succeeded();
    install_and_use(&["--path", unpacked.path().join(name).to_str().unwrap()]);
}

#[test]
fn it_installs_from_git() {
    // A repository of the working tree, so that what is not yet committed is tested too.
    let repository = scratch("install-git");
    std::fs::remove_dir_all(&repository).unwrap();
    let git = |folder: &Path, arguments: &[&str]| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        run(Command::new("git").args(identity).args(arguments).current_dir(folder)).succeeded()
    };
    let files = git(root(), &["ls-files", "--cached", "--others", "--exclude-standard"]).stdout;
    for file in files.lines() {
        if let Ok(bytes) = std::fs::read(root().join(file)) {
            write(&repository.join(file), bytes);
        }
    }
    for arguments in
        [&["init"][..], &["add", "--all"], &["commit", "--no-gpg-sign", "--message=All"]]
    {
        git(&repository, arguments);
    }
    install_and_use(&["--git", &format!("file://{}", repository.display()), "pacsmith"]);
}

#[test]
fn the_build_script_example_generates_working_code() {
    let example = root().join("examples/build-script");
    run(quick_cargo(&example).args(["test", "--features", "mock"])).succeeded().printed("1 passed");
    run(quick_cargo(&example).args(["build", "--features", "rt", "--target", M4])).succeeded();
    run(cargo(&example).args(["fmt", "--check"])).succeeded();
    let clippy = ["clippy", "--all-targets", "--features", "mock", "--", "-Dwarnings"];
    run(cargo(&example).env("CARGO_PROFILE_DEV_DEBUG", "false").args(clippy)).succeeded();
}
