//! The `gabarito` command.

fn main() -> std::process::ExitCode {
    gabarito::cli::main()
}
