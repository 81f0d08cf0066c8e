fn main() -> std::process::ExitCode {
    minipl::cli::main()
}
