//! Spares each variant of a Java solution much of the time that `javac` takes to start.

use std::ffi::OsString;

use crate::build::BuildError;
use crate::build::cache::Folder;
use crate::build::groundwork::Groundwork;
use crate::build::job::Job;
use crate::build::step::Step;

const ARCHIVE: &str = "javac.jsa";

/// The job has been compiled, and `javac` would do that again.
pub fn lay(job: &mut Job<'_>, javac: Step) -> Result<Groundwork, BuildError> {
    let main = &job.product.main;
    let is_renamed = job.source.staged.is_none() && !job.sources.contains(main);
    let name = job
        .sources
        .first()
        .and_then(|copy| copy.file_name()?.to_str());
    Ok(Groundwork {
        main_name: name.filter(|_| is_renamed).map(String::from),
        class_archive: archive_classes(job, javac)?,
        ..Groundwork::default()
    })
}

/// `None` before Java 13, which cannot do it.
fn archive_classes(job: &mut Job<'_>, mut javac: Step) -> Result<Option<Folder>, BuildError> {
    let folder = job.cache.temporary_folder()?;
    javac
        .words
        .insert(1, archive_flag("ArchiveClassesAtExit", &folder));
    javac.work_folders.push(folder.path.clone());
    match job.run(&javac) {
        Ok(()) => Ok(folder.path.join(ARCHIVE).is_file().then_some(folder)),
        Err(BuildError::Error(error)) => Err(error.into()),
        Err(_) => Ok(None),
    }
}

/// What makes `javac` use the archive, if the job has one.
pub fn flags(job: &Job<'_>) -> Option<OsString> {
    let folder = job.groundwork?.class_archive.as_ref()?;
    Some(archive_flag("SharedArchiveFile", folder))
}

fn archive_flag(option: &str, folder: &Folder) -> OsString {
    let mut flag = OsString::from(format!("-J-XX:{option}="));
    flag.push(folder.path.join(ARCHIVE));
    flag
}
