//! The `gabarito` command.

fn main() -> std::process::ExitCode {
    support::archive::repack_if_asked().unwrap_or_else(gabarito::cli::main)
}
