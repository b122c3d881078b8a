//! `docs/flags.md` is made from the definitions of the commands, and this test holds it to them.

use clap::{Arg, CommandFactory};
use indexmap::IndexMap;

use super::command::Command;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
const INTRODUCTION: &str = "\
# Flags

Every command with its arguments, as `--help` lists them. [Verdicts and exit codes](cli.md) have their own page.
This page is generated: `UPDATE_DOCS=1 cargo test flags_page` writes it.
";

fn row(argument: &Arg) -> String {
    let takes_value = argument.get_action().takes_values();
    let value = argument.get_value_names().filter(|_| takes_value).map(|names| names.join(" "));
    let words = [argument.get_long().map(|long| format!("--{long}")), value].into_iter().flatten();
    let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let choices = Vec::from_iter(argument.get_possible_values().iter().map(|choice| choice.get_name().to_owned()));
    if takes_value && !choices.is_empty() {
        help += &format!(" [one of: {}]", choices.join(", "));
    }
    if let (true, [default]) = (takes_value, argument.get_default_values()) {
        help += &format!(" [default: {}]", default.display());
    }
    let help = help.replace('[', "(").replace(']', ")").replace(") (", "; ").replace('|', "\\|");
    format!("| `{}` | {help} |\n", Vec::from_iter(words).join(" ").replace('|', "\\|"))
}

fn table(rows: &str) -> String {
    if rows.is_empty() { String::new() } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") }
}

/// The rows of a command under each of its headings.
fn groups(command: &clap::Command) -> IndexMap<&str, String> {
    let mut groups: IndexMap<&str, String> = IndexMap::new();
    for argument in command.get_arguments().filter(|argument| !argument.is_hide_set() && argument.get_id() != "help") {
        *groups.entry(argument.get_help_heading().unwrap_or_default()).or_default() += &row(argument);
    }
    groups
}

fn page() -> String {
    let mut program = Command::command().disable_help_subcommand(true);
    program.build();
    let commands = program.get_subcommands().flat_map(|command| {
        let inner = command.get_subcommands().filter(|inner| inner.get_name() != "help");
        let inner = inner.map(|inner| (format!("{} {}", command.get_name(), inner.get_name()), inner));
        [(command.get_name().to_owned(), command)].into_iter().chain(inner)
    });
    let commands: Vec<_> = commands.map(|(name, command)| (name, command, groups(command))).collect();
    // A group of flags that several commands have is listed once, at the end.
    let mut shared: IndexMap<&str, &String> = IndexMap::new();
    for (heading, rows) in commands.iter().flat_map(|(.., groups)| groups).filter(|(heading, _)| !heading.is_empty()) {
        if commands.iter().filter(|(.., groups)| groups.get(heading) == Some(rows)).count() > 1 {
            shared.entry(heading).or_insert(rows);
        }
    }
    let mut page = INTRODUCTION.to_owned();
    for (name, command, groups) in &commands {
        page += &format!("\n## tfconform {name}\n\n{}.", command.get_about().expect("every command has one"));
        let (common, own): (Vec<_>, Vec<_>) =
            groups.iter().partition(|(heading, rows)| shared.get(*heading) == Some(rows));
        let links =
            common.iter().map(|(heading, _)| format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-")));
        if !common.is_empty() {
            page += &format!(" It also takes: {}.", Vec::from_iter(links).join(", "));
        }
        page += &format!("\n{}", table(&own.into_iter().map(|(_, rows)| rows.as_str()).collect::<String>()));
    }
    shared.iter().fold(page, |page, (heading, rows)| format!("{page}\n## {heading}\n{}", table(rows)))
}

#[test]
fn the_flags_page_is_current() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page(), "run `UPDATE_DOCS=1 cargo test flags_page`");
}
