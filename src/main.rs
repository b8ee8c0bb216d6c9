//! The `seriatim` program.

mod cli;
mod web;

fn main() -> std::process::ExitCode {
    cli::run(web::serve).into()
}
