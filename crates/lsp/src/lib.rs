//! The language server. An open file is analysed anew after each edit, and the index answers for all the others.

mod assist;
mod describe;
mod navigate;
mod protocol;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use oxfort_xref::Result;
use oxfort_xref::index::Index;
use oxfort_xref::project::{Compiler, Project};
use serde_json::{Value, json};

use self::workspace::Workspace;

/// The editor sends the whole text with each change.
const FULL_SYNCHRONIZATION: u8 = 1;

/// Speaks the protocol on standard input and output, until the editor ends it.
pub fn serve(compiler: Box<dyn Compiler>, cache: &Path) -> Result {
    let (connection, threads) = Connection::stdio();
    let (id, given) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": FULL_SYNCHRONIZATION, "save": true},
        "definitionProvider": true,
        "referencesProvider": true,
        "hoverProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": true,
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "completionProvider": {"triggerCharacters": ["%"]},
    });
    let about = json!({"name": "Oxfort", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": about}))?;
    let root = protocol::path(&given["workspaceFolders"][0]["uri"]).or(protocol::path(&given["rootUri"]));
    // With no folder open, each file stands alone.
    let root = root.map_or_else(|| empty_folder(cache), |root| root.canonicalize())?;
    let mut workspace = Workspace::new(Index::open(Project { root, compiler }, cache)?);
    let mut ahead = None;
    while let Some(message) = ahead.take().or_else(|| connection.receiver.recv().ok()) {
        // While the user types faster than a file is analysed, only its last text counts.
        if let Some(uri) = edited(&message) {
            ahead = connection.receiver.try_recv().ok();
            if ahead.as_ref().and_then(edited) == Some(uri) {
                continue;
            }
        }
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(answer(&workspace, &request).into())?,
            Message::Notification(notification) => {
                for published in notice(&mut workspace, &notification)? {
                    connection
                        .sender
                        .send(Notification::new("textDocument/publishDiagnostics".into(), published).into())?;
                }
            }
            Message::Response(_) => {}
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

/// The file that a message gives new text.
fn edited(message: &Message) -> Option<&Value> {
    let Message::Notification(Notification { method, params }) = message else { return None };
    (method == "textDocument/didChange").then(|| &params["textDocument"]["uri"])
}

fn empty_folder(cache: &Path) -> std::io::Result<PathBuf> {
    let folder = cache.join("empty");
    std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize())
}

fn answer(workspace: &Workspace, Request { id, method, params }: &Request) -> Response {
    let cursor = || workspace.cursor(params);
    let work = || match method.as_str() {
        "textDocument/definition" => Some(Ok(json!(cursor().and_then(|at| navigate::definition(&at))))),
        "textDocument/references" => {
            let with_definition = params["context"]["includeDeclaration"] != false;
            Some(Ok(json!(cursor().and_then(|at| navigate::references(&at, with_definition)))))
        }
        "textDocument/rename" => Some(navigate::rename(cursor(), params["newName"].as_str().unwrap_or_default())),
        "textDocument/documentSymbol" => Some(Ok(json!(cursor().map(|at| navigate::document_symbols(&at))))),
        "workspace/symbol" => Some(Ok(json!(navigate::workspace_symbols(workspace, params["query"].as_str())))),
        "textDocument/hover" => Some(Ok(json!(cursor().and_then(|at| assist::hover(&at))))),
        "textDocument/signatureHelp" => Some(Ok(json!(cursor().and_then(|at| assist::signatures(&at))))),
        "textDocument/completion" => Some(Ok(json!(cursor().map(|at| assist::completions(&at))))),
        _ => None,
    };
    let (code, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Some(Ok(result))) => return Response::new_ok(id.clone(), result),
        Ok(Some(Err(refusal))) => (ErrorCode::RequestFailed, refusal),
        Ok(None) => (ErrorCode::MethodNotFound, format!("`{method}` is not supported")),
        Err(_) => (ErrorCode::InternalError, "this is a bug in Oxfort".into()),
    };
    Response::new_err(id.clone(), code as i32, message)
}

/// Gives the diagnostics to publish.
fn notice(workspace: &mut Workspace, Notification { method, params }: &Notification) -> Result<Vec<Value>> {
    let Some(uri) = params["textDocument"]["uri"].as_str() else { return Ok(Vec::new()) };
    let change =
        params["contentChanges"].as_array().and_then(|changes| changes.last()).unwrap_or(&params["textDocument"]);
    Ok(match (method.as_str(), change["text"].as_str()) {
        ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => vec![workspace.update(uri, text.into())],
        ("textDocument/didSave", _) => workspace.refresh()?,
        ("textDocument/didClose", _) => vec![workspace.close(uri)],
        _ => Vec::new(),
    })
}
