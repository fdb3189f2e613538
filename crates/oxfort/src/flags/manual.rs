//! `--help`, the manual page and the shells' completions, all from the table of flags.

use super::table::SECTIONS;
use super::{Value, spellings};

const USAGE: [&str; 6] = [
    "oxfort [FLAG]... FILE...",
    "oxfort run [FLAG]... FILE|FOLDER... [-- ARGUMENT...]",
    "oxfort check [FLAG]... [FILE|FOLDER]...",
    "oxfort xref [--json] QUERY [FOLDER]",
    "oxfort xref --serve[=[ADDRESS:]PORT] [FOLDER]",
    "oxfort lsp",
];

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Text,
    Man,
    Bash,
    Zsh,
    Fish,
}

pub fn help(form: Form) -> String {
    let words =
        || spellings().map(|(name, ..)| name).chain(["run", "check", "xref", "lsp"]).collect::<Vec<_>>().join(" ");
    match form {
        Form::Text => text(),
        Form::Man => manual_page(),
        Form::Bash => format!("complete -o default -W '{}' oxfort\n", words()),
        Form::Zsh => format!("#compdef oxfort\ncompadd -- {}\n_files\n", words()),
        Form::Fish => {
            let line = |(name, value, flag): (&str, Value, &super::Flag)| {
                let (needs_value, help) =
                    (if value == Value::Either { " -r" } else { "" }, flag.help.replace('\'', "\\'"));
                format!("complete -c oxfort -o '{}'{needs_value} -d '{help}'\n", &name[1..])
            };
            spellings().map(line).collect::<String>()
                + "complete -c oxfort -n __fish_use_subcommand -a 'run check xref lsp'\n"
        }
    }
}

fn text() -> String {
    const COLUMN: usize = 30;
    let mut text = format!("Usage: {}\n", USAGE.join("\n       "));
    for (title, flags) in SECTIONS {
        text += &format!("\n{title}:\n");
        for flag in *flags {
            let mut lines = vec![String::new()];
            for spelling in flag.spellings {
                match lines.last_mut().filter(|line| line.len() + spelling.len() < 110) {
                    Some(line) => *line += &format!("  {spelling}"),
                    None => lines.push(format!("  {spelling}")),
                }
            }
            let names = lines.join("\n");
            let gap = if names.len() < COLUMN { " ".repeat(COLUMN - names.len()) } else { format!("\n{:COLUMN$}", "") };
            text += &format!("{names}{gap}{}\n", flag.help);
        }
    }
    text
}

fn manual_page() -> String {
    let escape = |text: &str| format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-"));
    let (version, summary) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"));
    let mut page =
        format!(".TH OXFORT 1 \"\" \"Oxfort {version}\"\n.SH NAME\noxfort \\- {summary}\n.SH SYNOPSIS\n.nf\n");
    page.extend(USAGE.map(|line| escape(line) + "\n"));
    page += ".fi\n.SH DESCRIPTION\nOxfort takes gfortran's flags and follows its ABI.\n.B oxfort run\n\
             compiles with optimisation and OpenACC, and runs the program.\n.B oxfort check\n\
             checks the sources in a folder, in the order of their modules, and writes nothing.\n\
             The manual is in\n.IR share/doc/oxfort .\n";
    for (title, flags) in SECTIONS {
        page += &format!(".SH {}\n", title.to_uppercase());
        for flag in *flags {
            page += &format!(".TP\n\\fB{}\\fR\n{}\n", escape(&flag.spellings.join(", ")), escape(flag.help));
        }
    }
    page + ".SH EXIT STATUS\n0 for success, 1 after an error message, and 4 for a fault in the compiler.\n"
}
