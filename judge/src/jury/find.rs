//! Looks for a text in data of any size.

use std::io::{self, Read};

use memchr::memmem::Finder;

use crate::text::Data;

pub fn contains(data: &Data, text: &str) -> io::Result<bool> {
    const CHUNK: u64 = 1 << 16;
    let finder = Finder::new(text);
    let mut reader = data.open()?;
    let mut window: Vec<u8> = Vec::new();
    loop {
        let length = reader.by_ref().take(CHUNK).read_to_end(&mut window)?;
        if finder.find(&window).is_some() {
            return Ok(true);
        }
        if length == 0 {
            return Ok(false);
        }
        // The text may begin in this chunk and end in the next.
        window.drain(..window.len().saturating_sub(text.len()));
    }
}
