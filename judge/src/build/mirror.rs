//! A place for another text of a source, from which relative paths lead where they do from the real one.
//!
//! The folders above the source are made anew, and their other entries are links to the user's.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::BuildSettings;
use crate::error::{At, Result};

pub struct Mirror {
    source: PathBuf,
    linked: Vec<PathBuf>,
}

impl Mirror {
    /// No folder in `source` may be a link. `used` are the paths that its build is known to use.
    pub fn around<'a>(
        source: PathBuf,
        used: impl Iterator<Item = &'a PathBuf>,
        settings: &BuildSettings,
    ) -> Mirror {
        let used_names: HashSet<&OsStr> = used.flat_map(|path| path.iter()).collect();
        let root = settings.root.canonicalize().unwrap_or_default();
        let is_hidden = |path: &Path| settings.hidden.as_ref().is_some_and(|all| all.covers(path));
        let mut linked: Vec<PathBuf> = Vec::new();
        for folder in source.ancestors().skip(1) {
            // A folder further up, such as `/tmp`, may have thousands of entries.
            let is_near = folder.starts_with(&root) || source.parent() == Some(folder);
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                let is_wanted = is_near || used_names.contains(&*entry.file_name());
                if is_wanted && !source.starts_with(&path) && !is_hidden(&path) {
                    linked.push(path);
                }
            }
        }
        Mirror { source, linked }
    }

    /// Lays it out with `top` in place of `/`. Returns the source's path there, which is left free.
    pub fn lay_out(&self, top: &Path) -> Result<PathBuf> {
        let mirrored = |path: &Path| top.join(path.strip_prefix("/").unwrap_or(path));
        let source = mirrored(&self.source);
        fs::create_dir_all(source.parent().unwrap_or(top)).at(top)?;
        for path in &self.linked {
            symlink(path, mirrored(path)).at(top)?;
        }
        Ok(source)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::exec::Hidden;
    use crate::model::Size;

    #[test]
    fn relative_paths_lead_to_the_users_files_but_not_to_the_cases() {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        for name in ["p/a/a.c", "p/a/a.h", "p/cases/1.in", "lib/x.h", "other/y.h"] {
            fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
            fs::write(top.join(name), name).unwrap();
        }
        let mut hidden = Hidden::default();
        hidden.add(&top.join("p/cases"));
        let settings = BuildSettings {
            root: top.join("p"),
            libraries: Vec::new(),
            has_search_paths: true,
            solution_folder: None,
            hidden: Some(Arc::new(hidden)),
            memory: Size::from_mib(64),
            time_limit: Duration::from_secs(1),
        };
        let used = [top.join("p/a/../../lib/x.h")];
        let mirror = Mirror::around(top.join("p/a/a.c"), used.iter(), &settings);

        let copy = mirror.lay_out(&top.join("mirror")).unwrap();
        let read = |name: &str| fs::read_to_string(copy.with_file_name(name)).ok();
        assert_eq!(read("a.h").as_deref(), Some("p/a/a.h"));
        assert_eq!(read("../../lib/x.h").as_deref(), Some("lib/x.h"));
        for absent in ["a.c", "../cases/1.in", "../../other/y.h"] {
            assert_eq!(read(absent), None, "{absent}");
        }
    }
}
