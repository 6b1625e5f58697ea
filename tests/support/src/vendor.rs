//! NXP's SVD files, which may not be committed: they are taken from published crates.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::root;

/// The chips whose current SVD is fetched. `S32K144-2017` is fetched as well.
pub const CHIPS: [&str; 6] = ["S32K116", "S32K118", "S32K142", "S32K144", "S32K146", "S32K148"];

struct Source {
    name: &'static str,
    package: &'static str,
    version: &'static str,
    sha256: &'static str,
}

const SOURCES: [Source; 7] = [
    Source {
        name: "S32K116",
        package: "s32k116-pac",
        version: "0.1.0",
        sha256: "3e1865846ea598ad68fa86564f9ef3135e0ab1187a26ca242119c400b2986aa9",
    },
    Source {
        name: "S32K118",
        package: "s32k118-pac",
        version: "0.1.0",
        sha256: "3839c8f7f078a37b1db90e5ce62f12ded1b6bcbd19fb33b738fdbb036ed68681",
    },
    Source {
        name: "S32K142",
        package: "s32k142-pac",
        version: "0.1.0",
        sha256: "772c905622a7662c9607db88a1fe1ad2e8ea0bc73205c60d97f1dffed899fa99",
    },
    Source {
        name: "S32K144",
        package: "s32k144-pac",
        version: "0.1.0",
        sha256: "844bdfc27610ff879fe80432ee80260471be65bd4dce85aa20011c738279f11f",
    },
    Source {
        name: "S32K146",
        package: "s32k146-pac",
        version: "0.1.0",
        sha256: "5c93ba2e024d546384264645256324ac08190a1748940b374e1822622acdace7",
    },
    Source {
        name: "S32K148",
        package: "s32k148-pac",
        version: "0.1.0",
        sha256: "1034eb1016266b71a29a90ed926d8570181b77b06ce62d49a734797bbcc4ef30",
    },
    Source {
        name: "S32K144-2017",
        package: "s32k144",
        version: "0.10.0",
        sha256: "a276cf160518e180fcec38e49fc4336a09667d0a7ed4afff9f759370480b02bc",
    },
];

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
    let is_whole = |source: &Source| {
        fs::read(path_of(source.name)).is_ok_and(|svd| sha256(&svd) == source.sha256)
    };
    let missing: Vec<&Source> = SOURCES.iter().filter(|source| !is_whole(source)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Fetching NXP's SVD files into svd/vendor/");
    download(&missing).map_err(|error| format!("cannot fetch NXP's SVD files: {error}"))
}

fn download(sources: &[&Source]) -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let mut manifest =
        "[workspace]\n[package]\nname = \"fetch\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n"
            .to_owned();
    for Source { package, version, .. } in sources {
        manifest += &format!("{package} = \"={version}\"\n");
    }
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    // `cargo metadata` downloads and unpacks the crates, and runs none of their code.
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1"])
        .current_dir(&folder)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let vendor = root().join("svd/vendor");
    fs::create_dir_all(&vendor)?;
    for source in sources {
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == source.package)
            .and_then(|package| package["manifest_path"].as_str())
            .ok_or_else(|| format!("cargo did not list {}", source.package))?;
        let chip = source.name.split('-').next().unwrap_or_default();
        let svd = fs::read(Path::new(manifest).with_file_name(format!("{chip}.svd")))?;
        let found = sha256(&svd);
        if found != source.sha256 {
            let Source { name, sha256, .. } = source;
            return Err(format!("{name}.svd has SHA-256 {found}, not {sha256}").into());
        }
        // Another test program may be reading the folder, so a file appears whole or not at all.
        let mut file = tempfile::NamedTempFile::new_in(&vendor)?;
        file.write_all(&svd)?;
        file.persist(path_of(source.name))?;
    }
    Ok(())
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
