//! The `codegenie` binary.

fn main() -> std::process::ExitCode {
    codegenie::main()
}
