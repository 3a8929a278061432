//! An input, answer or output: in memory when it is small, on disk when it is not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::decode::{self, EncodingError, FinalNewline};
use super::show::excerpt;

const MAX_IN_MEMORY: usize = 1 << 16;
const READ_BUFFER: usize = 1 << 16;

#[derive(Debug)]
pub enum Data {
    Bytes(Vec<u8>),
    File(PathBuf),
    /// Removed when dropped.
    Temporary(TempPath),
}

pub enum Location<'a> {
    Memory(&'a [u8]),
    File(&'a Path),
}

impl Data {
    pub const fn empty() -> Data {
        Data::Bytes(Vec::new())
    }

    /// The file at `path`, byte for byte. `temp` is a folder for what cannot be read twice.
    pub fn load(path: &Path, temp: &Path) -> io::Result<Data> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Data::copy_of(file, temp);
        }
        if metadata.len() > MAX_IN_MEMORY as u64 {
            return Ok(Data::File(path.into()));
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes)?;
        Ok(Data::Bytes(bytes))
    }

    pub fn copy_of(mut source: impl Read, temp: &Path) -> io::Result<Data> {
        let mut spool = Spool::new(temp);
        io::copy(&mut source, &mut spool)?;
        Ok(spool.finish())
    }

    /// The same text as UTF-8 with LF line ends. What is so already is not copied.
    pub fn decoded(self, temp: &Path, final_newline: FinalNewline) -> io::Result<Data> {
        decode::check_encoding(&self.head(decode::HEAD_LENGTH)?).map_err(with_raw_input_hint)?;
        if decode::is_clean(self.open_buffered()?, final_newline)? {
            return Ok(self);
        }
        let mut spool = Spool::new(temp);
        decode::decode(self.open_buffered()?, &mut spool, final_newline)?;
        Ok(spool.finish())
    }

    pub fn location(&self) -> Location<'_> {
        match self {
            Data::Bytes(bytes) => Location::Memory(bytes),
            Data::File(path) => Location::File(path),
            Data::Temporary(path) => Location::File(path),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self.location() {
            Location::Memory(bytes) => Box::new(bytes),
            Location::File(path) => Box::new(File::open(path)?),
        })
    }

    fn open_buffered(&self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match self.location() {
            Location::Memory(bytes) => Box::new(bytes),
            Location::File(path) => {
                Box::new(BufReader::with_capacity(READ_BUFFER, File::open(path)?))
            }
        })
    }

    pub fn size(&self) -> io::Result<u64> {
        match self.location() {
            Location::Memory(bytes) => Ok(bytes.len() as u64),
            Location::File(path) => Ok(path.metadata()?.len()),
        }
    }

    pub fn head(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut head: Vec<u8> = Vec::new();
        self.open()?.take(length).read_to_end(&mut head)?;
        Ok(head)
    }

    pub fn excerpt(&self, lines: usize) -> io::Result<String> {
        Ok(excerpt(&self.head(4096)?, self.size()?, lines))
    }

    /// A file with these bytes, which is written at `spare` if there is none yet.
    pub fn as_file(&self, spare: PathBuf) -> io::Result<PathBuf> {
        match self.location() {
            Location::Memory(bytes) => {
                overwrite(&spare, bytes)?;
                Ok(spare)
            }
            Location::File(path) => Ok(path.into()),
        }
    }
}

fn with_raw_input_hint(error: EncodingError) -> io::Error {
    io::Error::other(format!(
        "{error}, or set `raw_input = true` if it is binary data"
    ))
}

/// Cutting a file to length afterwards is far cheaper on ext4 than emptying it first.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// The start of a source, or nothing if it cannot be read; building it will say why.
pub fn source_text(path: &Path) -> String {
    // A source beyond this is mostly a table of numbers.
    const LIMIT: u64 = 1 << 20;
    let head = Data::File(path.into()).head(LIMIT).unwrap_or_default();
    String::from_utf8_lossy(&head).into_owned()
}

/// Collects bytes in memory, and moves them to a temporary file if they grow large.
struct Spool<'a> {
    folder: &'a Path,
    bytes: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl Spool<'_> {
    fn new(folder: &Path) -> Spool<'_> {
        Spool {
            folder,
            bytes: Vec::new(),
            file: None,
        }
    }

    fn finish(self) -> Data {
        match self.file {
            Some(file) => Data::Temporary(file.into_temp_path()),
            None => Data::Bytes(self.bytes),
        }
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.bytes.len() + bytes.len() > MAX_IN_MEMORY {
            let mut file = NamedTempFile::new_in(self.folder)?;
            file.write_all(&self.bytes)?;
            self.file = Some(file);
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.bytes.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
