//! `oxfort xref` and `oxfort lsp`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Command;

use oxfort_source::Overlay;
use oxfort_syntax::SourceForm;
use oxfort_xref::index::Index;
use oxfort_xref::project::{Compiler, Project};
use oxfort_xref::query::Query;
use oxfort_xref::{hits, web};
use serde_json::{Value, json};

use crate::input::Language;
use crate::leftovers::Scratch;
use crate::report::{Outcome, say};
use crate::{compile, flags, installation, workers};

const USAGE: &str = "usage: oxfort xref [--json] QUERY [FOLDER]
       oxfort xref --serve[=[ADDRESS:]PORT] [FOLDER]
fields: full defs refs writes calls device path hist type
";
const DEFAULT_PORT: u16 = 8080;
/// As `grep` has them.
const SUCCESS: u8 = 0;
const NO_HIT: u8 = 1;
const TROUBLE: u8 = 2;
/// The flags that bear on how a file is read.
const MEANINGFUL: [&str; 11] = [
    "-I",
    "-D",
    "-U",
    "-cpp",
    "-nocpp",
    "-ffixed-",
    "-ffree-",
    "-fdefault-",
    "-fcray-pointer",
    "-fallow-",
    "-fimplicit-none",
];

struct Driver;

/// Those that this compiler takes, of a build's flags that may be meant for another.
fn meaningful(given: &[String]) -> Vec<OsString> {
    let is_taken = |flag: &OsString| {
        flag.as_encoded_bytes().starts_with(b"-I") || flags::parse(std::slice::from_ref(flag)).is_ok()
    };
    let kept = given.iter().filter(|flag| MEANINGFUL.iter().any(|prefix| flag.starts_with(prefix)));
    kept.map(OsString::from).filter(is_taken).chain(["-fopenacc".into()]).collect()
}

impl Compiler for Driver {
    fn options(&self, path: &Path, given: &[String]) -> (oxfort_syntax::Options, oxfort_sema::Options) {
        let Ok(settings) = flags::parse(&meaningful(given)) else { return Default::default() };
        let (form, preprocess) = match Language::of(path) {
            Language::Fortran { form, preprocess } => (form, preprocess),
            _ => (SourceForm::Free, true),
        };
        (compile::syntax_options(&settings, form, preprocess), compile::sema_options(&settings))
    }

    fn stack_bytes(&self) -> usize {
        workers::stack_bytes()
    }

    fn headers(&self) -> Overlay {
        installation::fortran_headers()
    }

    fn remarks(&self, path: &Path, given: &[String]) -> Vec<(usize, String)> {
        let diagnostics = || {
            let (scratch, compiler) = (Scratch::new().ok()?, std::env::current_exe().ok()?);
            let wanted = ["-acc=gpu-sim", "-Minfo", "-w", "--emit=ir=outlined", "-fdiagnostics-format=json"];
            let answer = Command::new(compiler)
                .current_dir(scratch.path())
                .args(meaningful(given))
                .args(wanted)
                .arg(path)
                .output();
            serde_json::from_slice::<Vec<Value>>(&answer.ok()?.stderr).ok()
        };
        let remark = |entry: Value| {
            let place =
                Some(&entry["locations"][0]["caret"]).filter(|place| place["file"].as_str() == path.to_str())?;
            Some((
                place["line"].as_u64()? as usize,
                entry["message"].as_str().filter(|_| entry["kind"] == "note")?.into(),
            ))
        };
        diagnostics().into_iter().flatten().filter_map(remark).collect()
    }
}

/// These commands outlive a fault in the analysis of one file.
fn prepare() -> oxfort_xref::Result<PathBuf> {
    std::panic::set_hook(Box::new(crate::crash::report_panic));
    Ok(installation::cache_folder().ok_or("the index needs a cache folder; set HOME or XDG_CACHE_HOME")?)
}

pub fn language_server() -> Outcome {
    Ok(prepare().and_then(|cache| oxfort_lsp::serve(Box::new(Driver), &cache)).map_err(|error| error.to_string())?)
}

pub fn run(arguments: &[OsString]) -> u8 {
    execute(arguments).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return SUCCESS;
        }
        say(&format!("oxfort: error: {}\n", error.to_string().trim_end()));
        TROUBLE
    })
}

fn execute(arguments: &[OsString]) -> oxfort_xref::Result<u8> {
    let (mut as_json, mut address, mut operands) = (false, None, Vec::new());
    for argument in arguments {
        match argument.to_str().unwrap_or_default() {
            "--help" => return Ok(io::stdout().write_all(USAGE.as_bytes()).map(|()| SUCCESS)?),
            "--json" => as_json = true,
            "--serve" => address = Some((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into()),
            flag if let Some(text) = flag.strip_prefix("--serve=") => {
                let local = text.parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
                address =
                    Some(local.or_else(|_| text.parse()).map_err(|_| format!("`{text}` is not a port or an address"))?);
            }
            flag if flag.starts_with("--") => return Err(format!("unknown flag `{flag}`\n{USAGE}").into()),
            _ => operands.push(argument),
        }
    }
    let (text, folder) = match (address, &operands[..]) {
        (Some(_), [] | [_]) => (None, operands.first()),
        (None, [text] | [text, _]) => (Some(text.to_string_lossy()), operands.get(1)),
        _ => return Err(format!("expected a query or `--serve`, and at most one folder\n{USAGE}").into()),
    };
    let folder = folder.map(Path::new).unwrap_or(Path::new(""));
    let root = Path::new(".").join(folder).canonicalize().ok().filter(|root| root.is_dir());
    let root = root.ok_or_else(|| format!("`{}` is not a folder", folder.display()))?;
    let parse = |text: &str| Query::parse(text, &root).map_err(|it| format!("{}\n{}", it.message, it.pointer(text)));
    let query = text.map(|text| parse(&text)).transpose()?;
    let bind = |address| web::Server::bind(address).map_err(|error| format!("cannot listen on {address}: {error}"));
    let server = address.map(bind).transpose()?;
    let index = Index::open(Project { root, compiler: Box::new(Driver) }, &prepare()?)?;
    if let Some(server) = server {
        writeln!(io::stdout(), "Serving {} at http://{}/", index.project.root.display(), server.address)?;
        return server.run(index).map(|()| SUCCESS);
    }
    query.map_or(Ok(SUCCESS), |query| print(&index, &query, folder, as_json))
}

/// A file that matches by no line of its own, as by `path`, is given by its first.
fn print(index: &Index, query: &Query, folder: &Path, as_json: bool) -> oxfort_xref::Result<u8> {
    let (mut paths, mut entries, mut out) =
        (index.find(&*query.search)?, Vec::new(), io::BufWriter::new(io::stdout().lock()));
    paths.sort();
    for path in &paths {
        let (shown, document) = (folder.join(path).display().to_string(), index.document(path));
        let found = document.as_ref().map_or(Vec::new(), |document| hits::of_query(document, query));
        let Some(document) = document.as_ref().filter(|_| !found.is_empty()) else {
            if as_json {
                entries.push(json!({"path": shown}))
            } else {
                writeln!(out, "{}:1:", printable(&shown))?
            }
            continue;
        };
        for hit in found {
            let (text, facts) = (&document.text[hit.range.clone()], &document.facts);
            if as_json {
                let (entity, column) = (
                    hit.occurrence.map(|it| &facts.entities[it.entity]),
                    hit.marks.first().map(|it| it.start - hit.range.start + 1),
                );
                entries.push(json!({
                    "path": shown, "line": hit.line, "column": column, "text": text, "within": hit.within,
                    "name": entity.map(|it| &it.name), "kind": entity.map(|it| it.kind.name()),
                    "use": hit.occurrence.map(|it| it.role.name()), "device": hit.occurrence.is_some_and(|it| it.on_device),
                }));
                continue;
            }
            let notes = hit
                .within
                .map(|within| format!("in {within}"))
                .into_iter()
                .chain(hit.occurrence.map(|it| facts.describe(it)));
            let line = format!("{shown}:{}:{text}    {}", hit.line, notes.collect::<Vec<_>>().join("  "));
            writeln!(out, "{}", printable(line.trim_end()))?;
        }
    }
    if as_json {
        writeln!(out, "{}", json!(entries))?;
    }
    out.flush()?;
    Ok(if paths.is_empty() { NO_HIT } else { SUCCESS })
}

/// Text from the tree must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\t', "\u{fffd}")
}
