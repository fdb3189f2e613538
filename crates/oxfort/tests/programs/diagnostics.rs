//! Compares a file's diagnostics with the marks in its comments.

use std::path::Path;

use crate::{Outcome, compiler, read};

const SEVERITIES: [&str; 2] = ["error", "warning"];

/// A line's number, and `severity: text`.
type Message = (usize, &'static str, String);

fn marks(text: &str) -> Vec<Message> {
    let mut marks = Vec::new();
    for (index, line) in text.lines().enumerate() {
        for comment in line.split("! ").skip(1) {
            let found = SEVERITIES.iter().find_map(|&it| Some((it, comment.strip_prefix(it)?.strip_prefix(':')?)));
            marks.extend(found.map(|(severity, text)| (index + 1, severity, text.trim().to_owned())));
        }
    }
    marks
}

fn message(line: &str, file: &str) -> Option<Message> {
    let mut fields = line.strip_prefix(file)?.splitn(5, ':').skip(1);
    let (number, severity) = (fields.next()?.parse().ok()?, fields.nth(1)?.trim());
    Some((number, SEVERITIES.into_iter().find(|&it| it == severity)?, fields.next()?.to_owned()))
}

pub fn check(source: &Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    let output = compiler(source, folder.path())?.args(["-c", "-fmax-errors=0"]).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let found: Vec<Message> = said.lines().filter_map(|line| message(line, &source.to_string_lossy())).collect();
    let marks = marks(&read(source)?);
    let fits = |mark: &Message, it: &Message| (mark.0, mark.1) == (it.0, it.1) && it.2.contains(&mark.2);

    let missing = marks.iter().filter(|mark| !found.iter().any(|it| fits(mark, it))).map(|mark| ("missing", mark));
    let is_marked = |it: &Message| marks.iter().any(|mark| (mark.0, mark.1) == (it.0, it.1));
    let extra = found.iter().filter(|it| !is_marked(it)).map(|it| ("unexpected", it));
    let mut faults: Vec<String> = missing
        .chain(extra)
        .map(|(fault, (line, severity, text))| format!("line {line}: {fault} {severity}: {text}"))
        .collect();
    if marks.is_empty() {
        faults.push("the file marks no diagnostic".to_owned());
    }
    if output.status.code() != Some(i32::from(marks.iter().any(|mark| mark.1 == "error"))) {
        faults.push(format!("the compiler ended with {}", output.status));
    }
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n{said}", faults.join("\n")).into()) }
}
