//! `oxfort xref` and `oxfort lsp`.

mod compiler;
mod listing;

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use oxfort_xref::index::Index;
use oxfort_xref::project::Project;
use oxfort_xref::query::Query;
use oxfort_xref::web;

use self::compiler::Driver;
use crate::installation;
use crate::report::{Outcome, say};

const USAGE: &str = "usage: oxfort xref [--json] QUERY [FOLDER]
       oxfort xref --serve[=[ADDRESS:]PORT] [FOLDER]
fields: full defs refs writes calls device path hist type
";
const DEFAULT_PORT: u16 = 8080;
/// As `grep` has them.
const SUCCESS: u8 = 0;
const NO_HIT: u8 = 1;
const TROUBLE: u8 = 2;

/// These commands outlive a fault in the analysis of one file.
fn prepare() -> oxfort_xref::Result<PathBuf> {
    std::panic::set_hook(Box::new(crate::crash::report_panic));
    Ok(installation::cache_folder().ok_or("the index needs a cache folder; set HOME or XDG_CACHE_HOME")?)
}

pub fn language_server() -> Outcome {
    Ok(prepare()
        .and_then(|cache| oxfort_lsp::serve(Box::new(Driver::default()), &cache))
        .map_err(|error| error.to_string())?)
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
    let parse = |text: &str| Query::parse(text).map_err(|it| format!("{}\n{}", it.message, it.pointer(text)));
    let query = text.map(|text| parse(&text)).transpose()?;
    let bind = |address| web::Server::bind(address).map_err(|error| format!("cannot listen on {address}: {error}"));
    let server = address.map(bind).transpose()?;
    let index = Index::open(Project { root, compiler: Box::new(Driver::default()) }, &prepare()?)?;
    if let Some(server) = server {
        writeln!(io::stdout(), "Serving {} at http://{}/", index.project.root.display(), server.address)?;
        return server.run(index).map(|()| SUCCESS);
    }
    let has_hits = query.map_or(Ok(true), |query| listing::print(&index, &query, folder, as_json))?;
    Ok(if has_hits { SUCCESS } else { NO_HIT })
}
