//! Just enough HTTP to take a post from a browser extension, and none from a web page.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::error::Error;
use crate::model::Size;

const MAX_HEAD: usize = 1 << 16;
const MAX_BODY: Size = Size::from_mib(64);
const READ_TIMEOUT: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// Why a request is refused.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("the request is broken: {0}")]
    Broken(String),
    #[error("the body is not a problem: {0}")]
    NotProblem(#[from] serde_json::Error),
    #[error("it comes from a web page")]
    FromPage,
    #[error("it is not a POST")]
    NotPost,
    #[error("it does not give its length")]
    NoLength,
    #[error("it is larger than {MAX_BODY}")]
    TooLarge,
    #[error("it is not application/json")]
    NotJson,
    #[error(transparent)]
    NotSaved(#[from] Error),
}

impl HttpError {
    pub fn status(&self) -> u16 {
        match self {
            HttpError::Broken(_) | HttpError::NotProblem(_) => 400,
            HttpError::FromPage => 403,
            HttpError::NotPost => 405,
            HttpError::NoLength => 411,
            HttpError::TooLarge => 413,
            HttpError::NotJson => 415,
            HttpError::NotSaved(_) => 500,
        }
    }
}

fn broken(cause: impl ToString) -> HttpError {
    HttpError::Broken(cause.to_string())
}

/// Returns the JSON of the body.
pub fn read_post(connection: &mut TcpStream) -> Result<Vec<u8>, HttpError> {
    connection
        .set_read_timeout(Some(READ_TIMEOUT))
        .map_err(broken)?;
    let mut received: Vec<u8> = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let length = connection.read(&mut chunk).map_err(broken)?;
        received.extend_from_slice(&chunk[..length]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(head) = request.parse(&received).map_err(broken)? {
            return read_body(connection, &request, &received[head..]);
        }
        if length == 0 || received.len() > MAX_HEAD {
            return Err(broken("its head is cut short or too long"));
        }
    }
}

/// `start` is what came of the body together with the head.
fn read_body(
    connection: &mut TcpStream,
    request: &httparse::Request<'_, '_>,
    start: &[u8],
) -> Result<Vec<u8>, HttpError> {
    let length = body_length(request)?;
    if header(request, "expect").is_some() {
        connection
            .write_all(b"HTTP/1.1 100 Continue\r\n\r\n")
            .map_err(broken)?;
    }
    let mut body: Vec<u8> = Vec::new();
    start
        .chain(connection)
        .take(length)
        .read_to_end(&mut body)
        .map_err(broken)?;
    if body.len() as u64 != length {
        return Err(broken("its body is cut short"));
    }
    // For one of its ports, the extension names the type in the body.
    if let Some(json) = body.strip_prefix(b"json\n") {
        return Ok(json.into());
    }
    let kind = header(request, "content-type").unwrap_or_default();
    if kind.starts_with("application/json") {
        Ok(body)
    } else {
        Err(HttpError::NotJson)
    }
}

fn header(request: &httparse::Request<'_, '_>, name: &str) -> Option<String> {
    let found = request
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case(name));
    found.map(|header| {
        String::from_utf8_lossy(header.value)
            .trim()
            .to_ascii_lowercase()
    })
}

fn body_length(request: &httparse::Request<'_, '_>) -> Result<u64, HttpError> {
    if is_from_page(request) {
        return Err(HttpError::FromPage);
    }
    if request.method != Some("POST") {
        return Err(HttpError::NotPost);
    }
    let length = header(request, "content-length").and_then(|length| length.parse::<u64>().ok());
    match length {
        None => Err(HttpError::NoLength),
        Some(length) if length > MAX_BODY.0 => Err(HttpError::TooLarge),
        Some(length) => Ok(length),
    }
}

/// Browsers name the page behind every post. A page can also point its own host name at 127.0.0.1.
fn is_from_page(request: &httparse::Request<'_, '_>) -> bool {
    let is_extension = |origin: String| {
        EXTENSION_SCHEMES
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    };
    let is_local = |host: String| matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"));
    !header(request, "origin").is_none_or(is_extension)
        || !header(request, "host").is_none_or(is_local)
}

pub fn answer(mut connection: TcpStream, status: u16) {
    let reason = if status == 200 { "OK" } else { "Refused" };
    let _ = write!(
        connection,
        "HTTP/1.1 {status} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
    );
    // Closing with a body unread would reset the connection before the sender sees the answer.
    let _ = connection.shutdown(Shutdown::Write);
    let _ = connection.set_read_timeout(Some(Duration::from_millis(200)));
    let _ = io::copy(&mut connection.take(2 * MAX_BODY.0), &mut io::sink());
}
