fn main() {
    println!("cargo::rustc-link-arg-bins=-Timage_bootloader.x");
}
