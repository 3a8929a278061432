//! Reads the arguments of a system call that another process is waiting in.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

const USUAL_PATH_BYTES: usize = 256;

/// The thread that makes the call. It stands for that thread until it ends or runs another program.
pub struct Caller {
    pub thread: i32,
    /// Opening this costs more than reading it.
    memory: OnceCell<File>,
}

impl Caller {
    pub fn new(thread: i32) -> Caller {
        Caller {
            thread,
            memory: OnceCell::new(),
        }
    }

    /// Up to `length` bytes; fewer where its memory ends.
    pub fn bytes(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let read = self.memory()?.read_at(&mut bytes, address)?;
        bytes.truncate(read);
        Ok(bytes)
    }

    fn memory(&self) -> io::Result<&File> {
        if let Some(file) = self.memory.get() {
            return Ok(file);
        }
        let file = File::open(format!("/proc/{}/mem", self.thread))?;
        Ok(self.memory.get_or_init(|| file))
    }

    /// A path as the caller wrote it. A null pointer gives an empty one.
    pub fn text(&self, address: u64) -> io::Result<PathBuf> {
        if address == 0 {
            return Ok(PathBuf::new());
        }
        let mut bytes = self.bytes(address, USUAL_PATH_BYTES)?;
        if !bytes.contains(&0) {
            bytes = self.bytes(address, libc::PATH_MAX as usize)?;
        }
        Ok(path_before_null(&bytes))
    }

    /// What `path` means to the caller, starting from its open folder `base` or from `AT_FDCWD`.
    pub fn resolve(&self, base: i32, path: &Path) -> io::Result<PathBuf> {
        if path.is_absolute() {
            return Ok(path.into());
        }
        Ok(self.open_file(base)?.join(path))
    }

    pub fn open_file(&self, number: i32) -> io::Result<PathBuf> {
        match number {
            libc::AT_FDCWD => fs::read_link(format!("/proc/{}/cwd", self.thread)),
            _ => fs::read_link(format!("/proc/{}/fd/{number}", self.thread)),
        }
    }

    pub fn executable(&self) -> io::Result<PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.thread))
    }
}

pub fn path_before_null(bytes: &[u8]) -> PathBuf {
    let end = memchr::memchr(0, bytes).unwrap_or(bytes.len());
    OsStr::from_bytes(&bytes[..end]).into()
}
