//! Just enough HTTP to take a post from a browser extension, and none from a web page.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::model::Size;

const MAX_HEAD: usize = 1 << 16;
const MAX_BODY: Size = Size::from_mib(64);
const PATIENCE: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// A status code and its reason.
pub type Refusal = (u16, String);

fn refuse<T>(status: u16, cause: &str) -> Result<T, Refusal> {
    Err((status, cause.into()))
}

fn broken(error: impl std::fmt::Display) -> Refusal {
    (400, format!("the request is broken: {error}"))
}

/// Returns the JSON of the body.
pub fn read_post(connection: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    connection
        .set_read_timeout(Some(PATIENCE))
        .map_err(broken)?;
    let mut received: Vec<u8> = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let length = connection.read(&mut chunk).map_err(broken)?;
        received.extend_from_slice(&chunk[..length]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(head) = request.parse(&received).map_err(broken)? else {
            if length == 0 || received.len() > MAX_HEAD {
                return Err(broken("its head is cut short or too long"));
            }
            continue;
        };
        let length = body_length(&request)?;
        if header(&request, "expect").is_some() {
            connection
                .write_all(b"HTTP/1.1 100 Continue\r\n\r\n")
                .map_err(broken)?;
        }
        let mut body: Vec<u8> = Vec::new();
        received[head..]
            .chain(connection)
            .take(length)
            .read_to_end(&mut body)
            .map_err(broken)?;
        let kind = header(&request, "content-type").unwrap_or_default();
        // For one of its ports, the extension names the type in the body.
        return match body.strip_prefix(b"json\n") {
            _ if body.len() as u64 != length => Err(broken("its body is cut short")),
            Some(json) => Ok(json.into()),
            None if kind.starts_with("application/json") => Ok(body),
            None => refuse(415, "it is not application/json"),
        };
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

fn body_length(request: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    let header = |name: &str| header(request, name);
    // Browsers name the page behind every post. A page can also point its own host name at 127.0.0.1.
    let is_from_page = header("origin").is_some_and(|origin| {
        !EXTENSION_SCHEMES
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    });
    let is_foreign = |host: String| {
        !["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default())
    };

    match header("content-length").and_then(|length| length.parse::<u64>().ok()) {
        _ if is_from_page || header("host").is_some_and(is_foreign) => {
            refuse(403, "it comes from a web page")
        }
        _ if request.method != Some("POST") => refuse(405, "it is not a POST"),
        None => refuse(411, "it does not give its length"),
        Some(length) if length > MAX_BODY.0 => {
            refuse(413, &format!("it is larger than {MAX_BODY}"))
        }
        Some(length) => Ok(length),
    }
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
