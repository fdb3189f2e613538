//! The language server. An open file is analysed anew after each edit, and the index answers for all the others.

mod assist;
mod describe;
mod navigate;
mod protocol;
mod rename;
mod typing;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{
    CompletionOptions, OneOf, PublishDiagnosticsParams, ServerCapabilities, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};
use oxfort_xref::Result;
use oxfort_xref::index::Index;
use oxfort_xref::project::{Compiler, Project};
use serde_json::{Value, from_value, json};

use self::workspace::Workspace;

/// Speaks the protocol on standard input and output, until the editor ends it.
pub fn serve(compiler: Box<dyn Compiler>, cache: &Path) -> Result {
    let (connection, threads) = Connection::stdio();
    let (id, given) = connection.initialize_start()?;
    let about = json!({"name": "Oxfort", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about}))?;
    let root = given["workspaceFolders"][0]["uri"].as_str().or(given["rootUri"].as_str()).and_then(protocol::path);
    // With no folder open, each file stands alone.
    let root = root.map_or_else(|| empty_folder(cache), |root| root.canonicalize())?;
    converse(&connection, Workspace::new(Index::open(Project { root, compiler }, cache)?))?;
    drop(connection);
    Ok(threads.join()?)
}

fn capabilities() -> ServerCapabilities {
    let triggers = |characters: &str| Some(characters.chars().map(String::from).collect());
    let (change, save) = (Some(TextDocumentSyncKind::FULL), Some(true.into()));
    ServerCapabilities {
        text_document_sync: Some(
            TextDocumentSyncOptions { open_close: Some(true), change, save, ..Default::default() }.into(),
        ),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: triggers("(,"),
            ..Default::default()
        }),
        completion_provider: Some(CompletionOptions { trigger_characters: triggers("%"), ..Default::default() }),
        ..Default::default()
    }
}

fn empty_folder(cache: &Path) -> std::io::Result<PathBuf> {
    let folder = cache.join("empty");
    std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize())
}

fn converse(connection: &Connection, mut workspace: Workspace) -> Result {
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
            Message::Request(request) => {
                workspace.find_names();
                connection.sender.send(answer(&workspace, request).into())?;
            }
            Message::Notification(notification) => {
                for published in notice(&mut workspace, notification)? {
                    connection
                        .sender
                        .send(Notification::new(told::PublishDiagnostics::METHOD.into(), published).into())?;
                }
            }
            Message::Response(_) => {}
        }
        if ahead.is_none() && connection.receiver.is_empty() {
            workspace.catch_up();
        }
    }
    Ok(())
}

/// The file that a message gives new text.
fn edited(message: &Message) -> Option<&Value> {
    let Message::Notification(Notification { method, params }) = message else { return None };
    (method == told::DidChangeTextDocument::METHOD).then(|| &params["textDocument"]["uri"])
}

type Answer<T = Value> = std::result::Result<T, (ErrorCode, String)>;

fn answer(workspace: &Workspace, Request { id, method, params }: Request) -> Response {
    let answer = catch_unwind(AssertUnwindSafe(|| dispatch(workspace, &method, params)));
    match answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, "this is a bug in Oxfort".into()))) {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    }
}

fn dispatch(workspace: &Workspace, method: &str, params: Value) -> Answer {
    fn run<R: asked::Request>(params: Value, handler: impl FnOnce(R::Params) -> R::Result) -> Answer {
        Ok(json!(handler(from_value(params).map_err(invalid)?)))
    }
    fn invalid(error: serde_json::Error) -> (ErrorCode, String) {
        (ErrorCode::InvalidParams, error.to_string())
    }
    match method {
        asked::GotoDefinition::METHOD => run::<asked::GotoDefinition>(params, |it| {
            Some(navigate::definition(&workspace.cursor(&it.text_document_position_params)?)?.into())
        }),
        asked::References::METHOD => run::<asked::References>(params, |it| {
            navigate::references(&workspace.cursor(&it.text_document_position)?, it.context.include_declaration)
        }),
        asked::DocumentSymbolRequest::METHOD => run::<asked::DocumentSymbolRequest>(params, |it| {
            Some(navigate::document_symbols(workspace.opened(&it.text_document.uri)?).into())
        }),
        asked::WorkspaceSymbolRequest::METHOD => run::<asked::WorkspaceSymbolRequest>(params, |it| {
            navigate::workspace_symbols(workspace, &it.query).map(lsp_types::WorkspaceSymbolResponse::Nested)
        }),
        asked::HoverRequest::METHOD => run::<asked::HoverRequest>(params, |it| {
            assist::hover(&workspace.cursor(&it.text_document_position_params)?)
        }),
        asked::SignatureHelpRequest::METHOD => run::<asked::SignatureHelpRequest>(params, |it| {
            assist::signatures(&workspace.cursor(&it.text_document_position_params)?)
        }),
        asked::Completion::METHOD => run::<asked::Completion>(params, |it| {
            Some(assist::completions(&workspace.cursor(&it.text_document_position)?).into())
        }),
        asked::Rename::METHOD => {
            let params: lsp_types::RenameParams = from_value(params).map_err(invalid)?;
            let edit = rename::rename(workspace.cursor(&params.text_document_position), &params.new_name);
            edit.map(|edit| json!(edit)).map_err(|refusal| (ErrorCode::RequestFailed, refusal))
        }
        _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
    }
}

/// Gives the diagnostics to publish. A notification that is not understood has no answer.
fn notice(
    workspace: &mut Workspace,
    Notification { method, params }: Notification,
) -> Result<Vec<PublishDiagnosticsParams>> {
    fn read<N: told::Notification>(params: Value) -> Option<N::Params> {
        from_value(params).ok()
    }
    Ok(Vec::from_iter(match method.as_str() {
        told::DidSaveTextDocument::METHOD => return workspace.refresh(),
        told::DidOpenTextDocument::METHOD => read::<told::DidOpenTextDocument>(params)
            .map(|it| workspace.update(it.text_document.uri, it.text_document.text)),
        told::DidChangeTextDocument::METHOD => read::<told::DidChangeTextDocument>(params)
            .and_then(|mut it| Some(workspace.update(it.text_document.uri, it.content_changes.pop()?.text))),
        told::DidCloseTextDocument::METHOD => {
            read::<told::DidCloseTextDocument>(params).map(|it| workspace.close(it.text_document.uri))
        }
        _ => None,
    }))
}
