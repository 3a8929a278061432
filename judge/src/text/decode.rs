//! Reads text saved on any system as UTF-8 with LF line ends and no byte-order mark.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::model::{At, Fault, Result, Size};

const CHUNK: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// UTF-8, or an unknown encoding whose bytes pass as they are.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

impl Encoding {
    /// The encoding of a text that starts with `head`, and the length of its byte-order mark.
    pub fn detect(head: &[u8]) -> (Encoding, usize) {
        // With no mark, only whole lines of ASCII are sure enough to be UTF-16.
        let is_wide_ascii = |low: usize| {
            let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
            head.chunks(2)
                .all(|unit| unit.len() == 2 && is_text(unit[low]) && unit[1 - low] == 0)
                && head.contains(&b'\n')
        };
        match head {
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Bytes, 3),
            [0xFF, 0xFE, 0, 0, ..] => (Encoding::Bytes, 0),
            [0xFF, 0xFE, ..] => (Encoding::Utf16 { big_endian: false }, 2),
            [0xFE, 0xFF, ..] => (Encoding::Utf16 { big_endian: true }, 2),
            _ if is_wide_ascii(0) => (Encoding::Utf16 { big_endian: false }, 0),
            _ if is_wide_ascii(1) => (Encoding::Utf16 { big_endian: true }, 0),
            _ => (Encoding::Bytes, 0),
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Bytes => text.into(),
            Encoding::Utf16 { big_endian } => {
                let bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                text.encode_utf16().flat_map(bytes).collect()
            }
        }
    }
}

/// Whether `decode` would copy `source` unchanged.
pub fn is_clean(mut source: impl Read, buffer: &mut [u8], end_line: bool) -> io::Result<bool> {
    let mut last = None;
    loop {
        let length = source.read(buffer)?;
        let chunk = &buffer[..length];
        if chunk.is_empty() {
            return Ok(!end_line || last.is_none_or(|byte| byte == b'\n'));
        }
        let is_encoded = last.is_none() && Encoding::detect(chunk) != (Encoding::Bytes, 0);
        if is_encoded || memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        last = chunk.last().copied();
    }
}

/// Copies `source` as clean text; with `end_line`, its last line gets a newline too.
pub fn decode(mut source: impl Read, out: &mut impl Write, end_line: bool) -> io::Result<()> {
    let mut chunk: Vec<u8> = Vec::new();
    source.by_ref().take(CHUNK).read_to_end(&mut chunk)?;
    let (encoding, mark) = Encoding::detect(&chunk);
    chunk.drain(..mark);
    let mut after_return = false;
    let mut last = b'\n';
    while !chunk.is_empty() {
        if let Encoding::Utf16 { big_endian } = encoding {
            let high_byte = chunk.len().wrapping_sub(1 + usize::from(big_endian));
            if matches!(chunk.get(high_byte), Some(0xD8..=0xDB)) {
                // The chunk ends in the middle of a surrogate pair.
                source.by_ref().take(2).read_to_end(&mut chunk)?;
            }
            chunk = from_utf16(&chunk, big_endian)?.into_bytes();
        }
        chunk.retain_mut(|byte| {
            let completes_crlf = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            *byte = if after_return { b'\n' } else { *byte };
            !completes_crlf
        });
        last = chunk.last().copied().unwrap_or(last);
        out.write_all(&chunk)?;
        chunk.clear();
        source.by_ref().take(CHUNK).read_to_end(&mut chunk)?;
    }
    if end_line && last != b'\n' {
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn from_utf16(bytes: &[u8], big_endian: bool) -> io::Result<String> {
    let unit = if big_endian {
        u16::from_be_bytes
    } else {
        u16::from_le_bytes
    };
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let text: Result<String, _> =
        char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(|| {
        io::Error::other("it starts as UTF-16 but is damaged; save it again as UTF-8")
    })
}

/// Reads a configuration file, refusing at once one that is far too large to be one.
pub fn read_text(path: &Path) -> Result<String> {
    const LIMIT: Size = Size::from_mib(1);
    let mut bytes: Vec<u8> = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LIMIT.0 + 1).read_to_end(&mut bytes))
        .at(path)?;
    if bytes.len() as u64 > LIMIT.0 {
        return Err(Fault::at(
            path,
            format!("the file is larger than the limit of {LIMIT}"),
        ));
    }
    let mut clean: Vec<u8> = Vec::new();
    decode(&bytes[..], &mut clean, true).at(path)?;
    String::from_utf8(clean).map_err(|error| {
        let text = String::from_utf8_lossy(error.as_bytes());
        let cause = "this is not UTF-8; save the file as UTF-8";
        Fault::pointing_into(&text, error.utf8_error().valid_up_to(), cause).or_at(path)
    })
}

/// A file's bytes with `entry` after an empty line, in the file's own encoding and line ends.
pub fn append_in_own_encoding(mut bytes: Vec<u8>, entry: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::detect(&bytes);
    let gap = if bytes.len() == mark {
        ""
    } else if bytes.ends_with(&encoding.encode("\n")) {
        "\n"
    } else {
        "\n\n"
    };
    let line_end = if memchr::memmem::find(&bytes, &encoding.encode("\r\n")).is_some() {
        "\r\n"
    } else {
        "\n"
    };
    bytes.extend(encoding.encode(&format!("{gap}{entry}").replace('\n', line_end)));
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_text_decodes_to_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let length = if round % 20 == 0 { 100_000 } else { 20 };
            let letters = (0..length).map(|_| ['a', '\n', ' ', 'é', '😀'][random.usize(..5)]);
            let text: String = letters.chain(['\n']).collect();
            let saved = text.replace('\n', ["\n", "\r\n", "\r"][random.usize(..3)]);
            let encoding = match random.usize(..3) {
                0 => Encoding::Bytes,
                order => Encoding::Utf16 {
                    big_endian: order == 1,
                },
            };
            let mut clean = Vec::new();
            decode(
                &encoding.encode(&format!("\u{feff}{saved}"))[..],
                &mut clean,
                true,
            )
            .unwrap();
            assert!(clean == text.as_bytes(), "round {round}");
        }
    }

    #[test]
    fn clean_means_that_decoding_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let byte = |_| b"a\n\r\0\xff\xfe\xef\xbb\xbf"[random.usize(..9)];
            let bytes: Vec<u8> = (0..6).map(byte).collect();
            let mut clean = Vec::new();
            let same = decode(&bytes[..], &mut clean, true).is_ok() && clean == bytes;
            assert_eq!(
                is_clean(&bytes[..], &mut [0; 64], true).unwrap(),
                same,
                "{bytes:?}"
            );
        }
    }
}
