//! What is derived from the flags' declarations.

use std::fmt::Write;

use clap::{Arg, Command, CommandFactory, ValueEnum};
use clap_complete::Shell;

use crate::arguments::{Arguments, EXIT_CODES};
use crate::console::Console;

#[derive(Clone, Copy, ValueEnum)]
pub enum Generated {
    Man,
    Markdown,
    Bash,
    Fish,
    Powershell,
    Zsh,
}

pub fn print(what: Generated, console: &Console) -> u8 {
    let mut command = Arguments::command();
    command.build();
    let completions = |shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command.clone(), command.get_name(), &mut script);
        script
    };
    console.write(&match what {
        Generated::Man => {
            let mut page = Vec::new();
            clap_mangen::Man::new(command).render(&mut page).expect("memory takes every write");
            page
        }
        Generated::Markdown => markdown(&command).into_bytes(),
        Generated::Bash => completions(Shell::Bash),
        Generated::Fish => completions(Shell::Fish),
        Generated::Powershell => completions(Shell::PowerShell),
        Generated::Zsh => completions(Shell::Zsh),
    });
    0
}

fn markdown(command: &Command) -> String {
    let mut page = String::new();
    describe(command, &mut page);
    page.push_str("## Exit codes\n\n| Code | Meaning |\n| --- | --- |\n");
    page.extend(EXIT_CODES.map(|(code, meaning)| format!("| {code} | {meaning} |\n")));
    page
}

fn describe(command: &Command, page: &mut String) {
    let name = command.get_bin_name().unwrap_or(command.get_name());
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    _ = writeln!(page, "## `{name}`\n\n{}.\n", about.trim_end_matches('.'));
    let is_listed = |argument: &&Arg| !argument.is_hide_set() && argument.get_id() != "help";
    let rows: String = command.get_arguments().filter(is_listed).map(row).collect();
    if !rows.is_empty() {
        _ = writeln!(page, "| Argument | Effect |\n| --- | --- |\n{rows}");
    }
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help") {
        describe(subcommand, page);
    }
}

fn row(argument: &Arg) -> String {
    let mut effect = argument.get_help().map(ToString::to_string).unwrap_or_default();
    if argument.get_action().takes_values() {
        let choices: Vec<_> =
            argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
        if !choices.is_empty() && !argument.is_hide_possible_values_set() {
            _ = write!(effect, ": {}", choices.join(", "));
        }
        if let Some(default) =
            argument.get_default_values().first().filter(|_| !argument.is_hide_default_value_set())
        {
            _ = write!(effect, " (default `{}`)", default.display());
        }
    }
    format!("| `{argument}` | {}. |\n", effect.trim_end_matches('.').replace('|', "\\|"))
}
