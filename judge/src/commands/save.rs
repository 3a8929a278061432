//! Every write outside the cache. A file appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::lock::ProjectLock;
use crate::model::{At, Fault, Result};
use crate::project::{Problem, is_ignored};
use crate::text::Data;

fn written_beside(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new()
        .prefix(".judge-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    write_all(file.as_file(), write)?;
    Ok(file)
}

fn write_all(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}

pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let existing = path.metadata().ok();
    if path.starts_with("/dev/stdout")
        || path.starts_with("/dev/fd")
        || existing.as_ref().is_some_and(|file| !file.is_file())
    {
        // A device or a pipe cannot be swapped for a new file.
        return write_all(&File::options().append(true).open(path)?, write);
    }
    let path = path.canonicalize().unwrap_or(path.into());
    let file = written_beside(&path, write)?;
    existing.map_or(Ok(()), |old| {
        file.as_file().set_permissions(old.permissions())
    })?;
    file.persist(path)?;
    Ok(())
}

/// Creates all the files or none, and never overwrites one.
pub fn create(files: &[(PathBuf, &Data)]) -> Result<()> {
    if let Some((taken, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(Fault::at(
            taken,
            "this file exists already, and is never overwritten",
        ));
    }
    for (done, (path, data)) in files.iter().enumerate() {
        let file = written_beside(path, |out| io::copy(&mut data.open()?, out).map(drop));
        if let Err(error) = file.and_then(|file| Ok(file.persist_noclobber(path)?)) {
            files[..done]
                .iter()
                .for_each(|(path, _)| drop(fs::remove_file(path)));
            return Err(error).at(path);
        }
    }
    Ok(())
}

pub fn check_writable(problem: &Problem) -> Result<()> {
    problem.package.as_ref().map_or(Ok(()), |rules| {
        Err(Fault::at(
            &rules.folder,
            "the judge never writes into a contest package",
        ))
    })
}

fn is_taken(problem: &Problem, name: &str) -> bool {
    problem.cases.iter().any(|case| *case.name == *name)
        || ["in", "out", "ans"].iter().any(|ending| {
            problem
                .case_folder
                .join(format!("{name}.{ending}"))
                .symlink_metadata()
                .is_ok()
        })
}

/// What a new case is to be called.
pub enum CaseName {
    Given(String),
    /// `stem-number`, or a later number if another command takes that one first.
    Numbered {
        stem: &'static str,
        number: u64,
    },
}

/// The first of `stem-1`, `stem-2` and so on that no case has.
pub fn free_name(problem: &Problem, stem: &'static str) -> CaseName {
    CaseName::Numbered {
        stem,
        number: free_number(problem, stem, 1),
    }
}

fn free_number(problem: &Problem, stem: &str, mut number: u64) -> u64 {
    while is_taken(problem, &format!("{stem}-{number}")) {
        number += 1;
    }
    number
}

/// Returns the path of the input.
pub fn create_case(
    problem: &Problem,
    name: &CaseName,
    input: &Data,
    answer: Option<&Data>,
) -> Result<PathBuf> {
    let _lock = ProjectLock::acquire()?;
    let name = match name {
        CaseName::Given(name) => name.clone(),
        CaseName::Numbered { stem, number } => {
            format!("{stem}-{}", free_number(problem, stem, *number))
        }
    };
    let path = |ending: &str| problem.case_folder.join(format!("{name}.{ending}"));
    let file = format!("{name}.in");
    if name.contains(char::is_control)
        || file
            .split('/')
            .any(|part| part.is_empty() || is_ignored(part))
    {
        return Err(Fault::new(format!(
            "{name:?} cannot name a case: it would be hidden, or lie outside the problem's folder"
        )));
    } else if is_taken(problem, &name) {
        return Err(Fault::at(
            path("in"),
            "a case of this name exists already, and is never overwritten",
        ));
    }
    // The input comes last, since it is what makes a case.
    let files: Vec<(PathBuf, &Data)> = answer
        .map(|answer| (path("out"), answer))
        .into_iter()
        .chain([(path("in"), input)])
        .collect();
    create(&files).map(|()| path("in"))
}
