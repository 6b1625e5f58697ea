//! `include_dir!` alone would not make cargo notice a new file in these folders.

fn main() {
    println!("cargo::rerun-if-changed=svd/profiles");
    println!("cargo::rerun-if-changed=svd/documented");
}
