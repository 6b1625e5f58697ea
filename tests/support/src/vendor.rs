//! NXP's SVD files, which may not be committed: they are taken from published crates.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::download::PublishedSvd;
use crate::{read, root};

/// The chips whose current SVD is fetched. `S32K144-2017` is fetched as well.
pub const CHIPS: [&str; 6] = ["S32K116", "S32K118", "S32K142", "S32K144", "S32K146", "S32K148"];

/// Each file by its name in svd/vendor/.
fn sources() -> Vec<(&'static str, PublishedSvd)> {
    let family = read(&root().join("svd/profiles/s32k1/family.toml"));
    let family: toml::Table = family.parse().expect("it is TOML");
    let current =
        |chip| (chip, family["chips"][chip]["svd"].clone().try_into().expect("it has one"));
    let of_2017 = PublishedSvd {
        package: "s32k144".into(),
        version: "0.10.0".into(),
        file: "S32K144.svd".into(),
        sha256: "a276cf160518e180fcec38e49fc4336a09667d0a7ed4afff9f759370480b02bc".into(),
    };
    CHIPS.into_iter().map(current).chain([("S32K144-2017", of_2017)]).collect()
}

fn path_of(name: &str) -> PathBuf {
    root().join(format!("svd/vendor/{name}.svd"))
}

/// The path of a vendor SVD such as `S32K144`, fetched if need be.
pub fn vendor_svd(name: &str) -> PathBuf {
    static FETCHED: OnceLock<Result<(), String>> = OnceLock::new();
    if let Err(error) = FETCHED.get_or_init(fetch_vendor_svds) {
        panic!("this test cannot run without NXP's SVD files: {error}");
    }
    path_of(name)
}

/// Fills svd/vendor/ with every file that is missing or does not match its checksum.
pub fn fetch_vendor_svds() -> Result<(), String> {
    for (name, source) in sources() {
        if !fs::read(path_of(name)).is_ok_and(|svd| source.matches(&svd)) {
            eprintln!("Fetching NXP's {name}.svd into svd/vendor/");
            let copied =
                source.fetch().and_then(|from| copy(&from, name).map_err(|it| it.to_string()));
            copied.map_err(|error| format!("cannot fetch NXP's SVD files: {error}"))?;
        }
    }
    Ok(())
}

/// Another test program may be reading the folder, so a file appears whole or not at all.
fn copy(from: &Path, name: &str) -> std::io::Result<()> {
    let vendor = root().join("svd/vendor");
    fs::create_dir_all(&vendor)?;
    let mut file = tempfile::NamedTempFile::new_in(&vendor)?;
    file.write_all(&fs::read(from)?)?;
    file.persist(path_of(name))?;
    Ok(())
}
