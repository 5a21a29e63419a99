//! `bxp-cli`: flags in, a report rendered out.

mod arguments;
mod book;
mod console;
mod convert;
mod generate;
mod inspect;
mod interrupt;
mod library;
mod memory;
mod metrics;
mod number_format;
mod run;
mod settings;

use std::process::ExitCode;

use crate::arguments::{Arguments, Command};
use crate::console::Console;

fn main() -> ExitCode {
    let arguments = match Arguments::read() {
        Ok(arguments) => arguments,
        Err(exit_code) => return exit_code,
    };
    interrupt::survive_size_limit();
    let console = Console::new();
    let exit_code = match &arguments.command {
        None => run::run(&arguments.run, &console),
        Some(Command::Convert(flags)) => convert::run(flags, &console),
        Some(Command::Add(flags)) => book::add(flags, &console),
        Some(Command::Remove(flags)) => book::remove(flags, &console),
        Some(Command::Sync(flags)) => book::sync(flags, &console),
        Some(Command::Status(flags)) => book::status(flags, &console),
        Some(Command::Inspect(flags)) => inspect::run(flags, &console),
        Some(Command::Library(flags)) => library::run(flags, &console),
        Some(Command::Generate { what }) => generate::print(*what, &console),
    };
    console.finish(exit_code)
}
