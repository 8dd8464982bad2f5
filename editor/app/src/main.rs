//! `backlot`: the editor, and its command line.

fn main() -> std::process::ExitCode {
    backlot::run()
}
