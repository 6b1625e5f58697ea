//! Picks the linker script, and takes the digest of the crate as it is being built.

use std::{env, fs};

use sha2::{Digest, Sha256};

const CRATE: &str = "__FOLDER__";
const RECORD: &str = "__RECORD__";
const SCRIPT: &str = "__SCRIPT__";
// __ITEMS__

fn main() {
    // A project around this one may name the script already, and a second reading of it fails.
    let script = format!("-T{SCRIPT}");
    if !env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains(&script)) {
        println!("cargo::rustc-link-arg={script}");
    }
    println!("cargo::rustc-link-arg=-Tbounds.x");
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    for (part, is_there) in PARTS {
        println!("cargo::rustc-check-cfg=cfg({part})");
        if *is_there {
            println!("cargo::rustc-cfg={part}");
        }
    }

    println!("cargo::rerun-if-changed={CRATE}");
    let edited = FILES.iter().filter(|(path, recorded)| digest(path) != *recorded);
    let edited = edited.map(|(path, _)| format!(", but {path} has been edited"));
    println!("cargo::rustc-env=CRATE_DIGEST={}{}", digest(RECORD), String::from_iter(edited));
}

/// The SHA-256 of one of the crate's files, whatever git has done to its line ends.
fn digest(path: &str) -> String {
    let text = fs::read_to_string(format!("{CRATE}/{path}")).unwrap_or_default();
    format!("{:x}", Sha256::digest(text.replace("\r\n", "\n")))
}
