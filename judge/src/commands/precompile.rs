//! Makes the precompiled headers that are due, once the user has the verdict.

use super::console::{Console, Stream};
use crate::build::{WantedHeader, headers_due};
use crate::exec::Cancel;
use crate::session::{Session, SessionSettings};

/// For a command that has more to print.
pub fn precompile(console: &Console, cancel: &Cancel) {
    if let Some(headers) = announce_due(console, cancel) {
        make(&headers, cancel);
    }
}

/// A reader such as `tail` shows the verdict only when the output ends, so that ends first.
pub fn precompile_before_exit(console: &Console, cancel: &Cancel) {
    if let Some(headers) = announce_due(console, cancel) {
        let _ = console.close();
        make(&headers, cancel);
    }
}

fn announce_due(console: &Console, cancel: &Cancel) -> Option<Vec<WantedHeader>> {
    let headers = headers_due();
    if headers.is_empty() || cancel.is_requested() {
        return None;
    }
    if !console.flags.quiet {
        console.write(Stream::Stderr, |printer| {
            writeln!(
                printer.out,
                "precompiling the standard headers, once, for faster builds; Ctrl-C puts it off"
            )
        });
    }
    Some(headers)
}

/// Whatever goes wrong, later builds only go without.
fn make(headers: &[WantedHeader], cancel: &Cancel) {
    let Ok(mut session) = Session::new(SessionSettings::default(), cancel) else {
        return;
    };
    for header in headers {
        session
            .builder
            .survey(session.pool.worker(), header.request());
    }
}
