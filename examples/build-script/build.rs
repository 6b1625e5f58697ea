fn main() {
    let generated = pacsmith::Generator::new("../../svd/sample.svd").generate();
    if let Err(error) = generated.and_then(|generated| generated.write_for_build_script()) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
