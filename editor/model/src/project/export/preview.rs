//! Serves a web export to browsers on this computer, and to no other.

use super::web::PAGE;
use backlot_document::{Error, Result, limits, read_file};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tiny_http::{Header, Request, Response, Server};

const KINDS: [(&str, &str); 5] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript"),
    (".wasm", "application/wasm"),
    (".png", "image/png"),
    (".pack", "application/octet-stream"),
];

/// It serves until it is dropped.
pub struct Preview(Arc<Server>);

impl Preview {
    /// `export` is a page, its folder, or a zip. With port 0 it takes a free one.
    pub fn start(export: &Path, port: u16) -> Result<Self> {
        let export = std::path::absolute(export).map_err(|error| Error::io(export, &error))?;
        let export: PathBuf = if export.is_dir() { export.join(PAGE) } else { export };
        read(&export, PAGE).ok_or_else(|| Error::new(export.display(), "this is not a web export"))?;
        let server = Server::http(("127.0.0.1", port)).map_err(|error| Error::new(format!("port {port}"), error))?;
        let server = Arc::new(server);
        let serving = server.clone();
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                let response = answer(&export, &request)
                    .unwrap_or_else(|| Response::from_string("Not found").with_status_code(404));
                request.respond(response).ok();
            }
        });
        Ok(Self(server))
    }

    pub fn port(&self) -> u16 {
        self.0.server_addr().to_ip().map_or(0, |address| address.port())
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }
}

/// One file beside a page, or in a zip. It is read anew each time, so that a new export shows at once.
fn read(export: &Path, name: &str) -> Option<Vec<u8>> {
    if export
        .extension()
        .is_none_or(|extension| !extension.eq_ignore_ascii_case("zip"))
    {
        return read_file(&backlot_document::inside(export.parent()?, name).ok()?).ok();
    }
    let mut zip = zip::ZipArchive::new(std::fs::File::open(export).ok()?).ok()?;
    let mut bytes = Vec::new();
    zip.by_name(name)
        .ok()?
        .take(limits::BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

fn answer(export: &Path, request: &Request) -> Option<Response<std::io::Cursor<Vec<u8>>>> {
    // Another site could otherwise reach it under a name of its own.
    let host = request
        .headers()
        .iter()
        .find(|header| header.field.equiv("Host"))?
        .value
        .as_str()
        .split(':')
        .next()?;
    let name = request
        .url()
        .split('?')
        .next()?
        .strip_prefix('/')
        .map(|name| if name.is_empty() { PAGE } else { name })?;
    let is_plain = name
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
    let (_, kind) = KINDS
        .iter()
        .find(|(ending, _)| name.ends_with(ending) && is_plain && matches!(host, "127.0.0.1" | "localhost"))?;
    let headers = [("Content-Type", *kind), ("Cache-Control", "no-store")];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    Some(headers.fold(Response::from_data(read(export, name)?), Response::with_header))
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.0.unblock();
    }
}
