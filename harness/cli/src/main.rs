//! The `tfconform` command.

fn main() -> std::process::ExitCode {
    tfconform::main()
}
