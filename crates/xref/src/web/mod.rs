//! The pages, under OpenGrok's URLs.
//!
//! Only the files in the index are served, and all that comes from the tree is escaped by the templates.

mod folder;
mod history;
mod layout;
mod search;
mod source;
mod symbol;

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use maud::{Html, html};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response};

use crate::Result;
use crate::index::Index;

const WORKERS: usize = 4;
const REFRESH_PERIOD: Duration = Duration::from_secs(3);
const HEADERS: [(&str, &str); 3] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; form-action 'self'; base-uri 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
];

pub struct Server {
    http: tiny_http::Server,
    pub address: SocketAddr,
}

struct Request<'a> {
    index: &'a Index,
    /// From the root of the tree, with no slash at either end.
    path: &'a str,
    parameters: Vec<(String, String)>,
}

impl Request<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.parameters
            .iter()
            .find(|(key, value)| key == name && !value.trim().is_empty())
            .map(|(_, value)| value.as_str())
    }

    fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }
}

enum Reply {
    Page(u16, Html),
    Data { kind: &'static str, bytes: Vec<u8>, is_download: bool },
    Redirect(String),
}

impl Reply {
    fn asset(kind: &'static str, text: &str) -> Option<Reply> {
        Some(Reply::Data { kind, bytes: text.into(), is_download: false })
    }
}

impl Server {
    pub fn bind(address: SocketAddr) -> Result<Server> {
        let http = tiny_http::Server::http(address)?;
        Ok(Server { address: http.server_addr().to_ip().unwrap_or(address), http })
    }

    /// Answers requests, and follows changes to the tree, until the index can no longer be refreshed.
    pub fn run(self, index: Index) -> Result {
        let shared = std::sync::Arc::new((self, index));
        for _ in 0..WORKERS {
            let shared = shared.clone();
            std::thread::spawn(move || shared.0.http.incoming_requests().for_each(|it| shared.0.answer(&shared.1, it)));
        }
        loop {
            std::thread::sleep(REFRESH_PERIOD);
            shared.1.refresh()?;
        }
    }

    /// A site whose name has been pointed at the loopback address must not be able to read the tree.
    fn is_meant(&self, request: &tiny_http::Request) -> bool {
        let host =
            request.headers().iter().find(|header| header.field.equiv("Host")).map_or("", |it| it.value.as_str());
        let name = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(host, |(name, _)| name);
        !self.address.ip().is_loopback()
            || name == "localhost"
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    }

    fn answer(&self, index: &Index, request: tiny_http::Request) {
        let reply = match self.is_meant(&request) {
            true => route(index, request.url()),
            false => Reply::Page(403, html! { "This server answers only to localhost." }),
        };
        let (status, bytes, mut headers) = match reply {
            Reply::Page(status, page) => {
                (status, page.into_string().into(), vec![("Content-Type", "text/html; charset=utf-8".into())])
            }
            Reply::Redirect(to) => (302, Vec::new(), vec![("Location", to)]),
            Reply::Data { kind, bytes, is_download } => {
                let disposition = if is_download { "attachment" } else { "inline" };
                (200, bytes, vec![("Content-Type", kind.into()), ("Content-Disposition", disposition.into())])
            }
        };
        headers.extend(HEADERS.map(|(name, value)| (name, value.into())));
        let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        // A client that has gone away needs no answer.
        drop(request.respond(headers.fold(Response::from_data(bytes).with_status_code(status), Response::with_header)));
    }
}

fn route(index: &Index, url: &str) -> Reply {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let path = percent_decode_str(path).decode_utf8_lossy();
    let (page, path) = path.trim_matches('/').split_once('/').unwrap_or((path.trim_matches('/'), ""));
    let request = Request { index, path, parameters: form_urlencoded::parse(query.as_bytes()).into_owned().collect() };
    let reply = match page {
        "" | "xref" => folder::page(&request).or_else(|| source::page(&request)),
        "search" => Some(search::results(&request, false)),
        "s" => Some(search::results(&request, true)),
        "more" => search::matching_lines(&request),
        "symbol" => symbol::page(&request),
        "history" => history::log(&request),
        "diff" => history::difference(&request),
        "raw" | "download" => source::bytes(&request, page == "download"),
        "style.css" => Reply::asset("text/css", include_str!("assets/style.css")),
        "keys.js" => Reply::asset("text/javascript", include_str!("assets/keys.js")),
        _ => None,
    };
    let missing = || html! { h1 { "Not found" } p { "The tree has no such file, folder or revision." } };
    reply.unwrap_or_else(|| {
        Reply::Page(404, layout::page(&Request { path: "", parameters: Vec::new(), index }, "Not found", missing()))
    })
}
