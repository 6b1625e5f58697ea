fn main() -> std::process::ExitCode {
    pacsmith::cli::main()
}
