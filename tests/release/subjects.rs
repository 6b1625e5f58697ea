//! What is frozen of a release. Each subject is a file in its `facts/`, and a test.

use std::path::Path;

use pacsmith_test_support::{Package, read, root, run, scratch, tree, vendor_svd};

use crate::corrections::Corrections;
use crate::facts::Facts;
use crate::release::{self, Project, Release};
use crate::{api, commands};

/// The S32K148's modules that no other frozen chip has. Only these are frozen of it.
const ONLY_IN_S32K148: [&str; 3] = ["enet::", "quadspi::", "sai::"];

macro_rules! subjects {
    ($($test:ident: $name:literal,)*) => {
        pub const ALL: &[&str] = &[$($name),*];
        $(#[test]
        fn $test() {
            guard($name);
        })*
    };
}

subjects! {
    the_s32k118_crate_keeps_its_api: "S32K118",
    the_s32k144_crate_keeps_its_api: "S32K144",
    the_s32k148_crate_keeps_its_api: "S32K148",
    the_sample_crate_keeps_its_api: "sample",
    the_stored_settings_give_the_same_api: "project",
    a_driver_does_what_it_did: "driver",
    every_flag_stays: "flags",
    commands_keep_their_exit_codes_and_json: "commands",
}

/// What `binary` does with the release's inputs. `released` is `None` while it is being frozen.
pub fn observe(subject: &str, release: &Release, binary: &Path, released: Option<&Facts>) -> Facts {
    let api_of = |svd: &Path| {
        let project = Project::empty();
        run(project.command(binary).args(["generate", "-o", "pac"]).arg(svd)).succeeded();
        api::facts(&tree(&project.path("pac")), released)
    };
    match subject {
        "flags" => commands::flags(|arguments| Project::empty().run(binary, arguments).stdout),
        "commands" => commands::outcomes(release, binary),
        "driver" => driver(release, binary),
        "sample" => api_of(&release.folder.join("project/sample.svd")),
        "project" => {
            let project = release.inputs();
            project.run(binary, "generate").succeeded();
            api::facts(&tree(&project.path("pac")), released)
        }
        "S32K148" => {
            let mut facts = api_of(&vendor_svd(subject));
            facts.retain(|owner| ONLY_IN_S32K148.iter().any(|module| owner.starts_with(module)));
            facts
        }
        chip => api_of(&vendor_svd(chip)),
    }
}

/// Runs the release's driver.rs on the mock of a new crate. It prints its facts itself.
fn driver(release: &Release, binary: &Path) -> Facts {
    let name = format!("release-{}", release.version.replace('.', "-"));
    let (pac, project) = (scratch(&format!("{name}-pac")), release.inputs());
    run(project.command(binary).args(["generate", "--force", "-o"]).arg(&pac)).succeeded();
    let source = read(&release.folder.join("driver.rs"));
    let program = Package::new(&name, &pac, &["mock"], "").file("src/main.rs", source).build(&[]);
    Facts::parse(&project.run(program, "").succeeded().stdout)
}

fn guard(subject: &str) {
    let (releases, mut breaks) = (release::all(), Vec::new());
    // A subject that is newer than a release has no file there.
    let frozen = releases.iter().skip_while(|release| !release.facts_file(subject).exists());
    assert!(frozen.clone().count() > 0, "no release has facts about {subject}");
    for release in frozen {
        let released = release.facts(subject);
        let today = observe(subject, release, release::today(), Some(&released));
        breaks.extend(released.breaks(&today).into_iter().map(|it| (&*release.version, it)));
    }
    Corrections::committed().judge(subject, &breaks).unwrap_or_else(|text| panic!("\n{text}"));
}

#[test]
fn every_correction_has_a_reason_and_an_upgrade_step() {
    let guide = read(&root().join("docs/upgrading.md"));
    Corrections::committed().check_entries(&guide, ALL).unwrap_or_else(|text| panic!("{text}"));
}
