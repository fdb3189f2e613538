//! History, from the `git` command.

use std::path::Path;
use std::process::{Command, Stdio};

pub struct Commit {
    pub id: String,
    pub author: String,
    pub date: String,
    pub message: String,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        Revision::parse(&self.id).map_or("", Revision::short)
    }
}

/// The name of a commit, which is only ever hexadecimal, so that it cannot pass for an option.
#[derive(Clone, Copy)]
pub struct Revision<'a>(&'a str);

impl<'a> Revision<'a> {
    /// OpenGrok's form `path@id` is taken too.
    pub fn parse(text: &'a str) -> Option<Revision<'a>> {
        let id = text.rsplit('@').next()?;
        ((4..=64).contains(&id.len()) && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(Revision(id))
    }

    pub fn short(self) -> &'a str {
        &self.0[..self.0.len().min(8)]
    }
}

/// A tree's own configuration must not make reading it run a program.
fn run(root: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let safe = ["--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];
    let output = Command::new("git").current_dir(root).args(safe).args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}

fn text(root: &Path, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&run(root, arguments).unwrap_or_default()).into_owned()
}

/// The commits that changed a file or a folder, newest first.
pub fn history(root: &Path, path: &str, skip: usize, count: usize) -> Vec<Commit> {
    let (skip, count, path) = (format!("--skip={skip}"), format!("--max-count={count}"), format!("./{path}"));
    let log = text(root, &["log", "-z", "--format=%H%n%an%n%as%n%B", &skip, &count, "--", &path]);
    let commit = |entry: &str| {
        let mut fields = entry.splitn(4, '\n').map(String::from);
        Some(Commit { id: fields.next()?, author: fields.next()?, date: fields.next()?, message: fields.next()? })
    };
    log.split('\0').filter_map(commit).collect()
}

/// The files changed by a commit whose message matches an extended regular expression.
pub fn files_with_message(root: &Path, pattern: &str) -> Vec<String> {
    let grep = format!("--grep={pattern}");
    let log = text(root, &["log", "-z", "-i", "-E", &grep, "--format=", "--name-only", "--relative", "--", "."]);
    log.split('\0').map(|path| path.trim_start_matches('\n').to_owned()).collect()
}

pub fn contents(root: &Path, path: &str, revision: Revision) -> Option<Vec<u8>> {
    run(root, &["cat-file", "blob", &format!("{}:./{path}", revision.0)])
}

/// The commit that last changed each line. Its message is only the subject.
pub fn annotate(root: &Path, path: &str, revision: Option<Revision>) -> Vec<Commit> {
    let path = format!("./{path}");
    let options = ["blame", "--no-textconv", "--line-porcelain"].into_iter().chain(revision.map(|it| it.0));
    let blame = text(root, &options.chain(["--", &path]).collect::<Vec<_>>());
    let lines: Vec<_> = blame.lines().collect();
    let commit = |entry: &[&str]| {
        let field = |name: &str| entry.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default().to_owned();
        let id = entry[0].split(' ').next().unwrap_or_default().to_owned();
        Commit { id, author: field("author "), date: String::new(), message: field("summary ") }
    };
    lines.split_inclusive(|line| line.starts_with('\t')).map(commit).collect()
}

/// What a commit changed under a path, or the difference from `older`.
pub fn difference(root: &Path, path: &str, older: Option<Revision>, newer: Revision) -> String {
    let command = older.map_or(vec!["show", "--format="], |older| vec!["diff", older.0]);
    let path = format!("./{path}");
    let plain = [newer.0, "--no-color", "--no-ext-diff", "--no-textconv", "--relative", "--", &path];
    text(root, &[&command[..], &plain].concat())
}
