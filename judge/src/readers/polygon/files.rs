//! The paths in `problem.xml`, none of which may lead out of the package.

use std::path::{Component, Path, PathBuf};

use super::xml::Element;
use crate::error::{At, Result};

pub struct PackageFiles {
    pub folder: PathBuf,
    real_folder: PathBuf,
}

/// A path with a place for a test's number, such as `tests/%02d.a`.
pub struct PathPattern<'a> {
    pub element: Element<'a>,
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl PackageFiles {
    pub fn new(folder: &Path) -> Result<PackageFiles> {
        Ok(PackageFiles {
            folder: folder.into(),
            real_folder: folder.canonicalize().at(folder)?,
        })
    }

    /// The file `name`, which `place` gives. It need not exist.
    pub fn locate(&self, name: &str, place: Element<'_>) -> Result<PathBuf> {
        let mut path = self.folder.clone();
        for part in Path::new(&name.replace('\\', "/")).components() {
            match part {
                Component::Normal(part) => path.push(part),
                Component::CurDir => {}
                _ => return Err(place.error(format!("`{name}` leads out of the package"))),
            }
        }
        match path.canonicalize() {
            Ok(real) if !real.starts_with(&self.real_folder) => {
                Err(place.error(format!("`{name}` leads out of the package, by a link")))
            }
            // Reading a pipe might never end.
            Ok(real) if !real.is_file() => Err(place.error(format!("`{name}` is not a file"))),
            _ => Ok(path),
        }
    }

    pub fn existing(&self, name: &str, place: Element<'_>) -> Result<PathBuf> {
        let path = self.locate(name, place)?;
        if !path.exists() {
            return Err(place.error(format!("`{name}` is missing")));
        }
        Ok(path)
    }
}

impl<'a> PathPattern<'a> {
    pub fn read(testset: Element<'a>, name: &str) -> Result<PathPattern<'a>> {
        let element = testset.required(name)?;
        PathPattern::parse(element).ok_or_else(|| {
            element.error("this needs one `%d` or `%02d` in the file's name, for the test's number")
        })
    }

    fn parse(element: Element<'a>) -> Option<PathPattern<'a>> {
        let (before, rest) = element.text().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = match width.as_bytes() {
            [] => 0,
            [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
            _ => return None,
        };
        (!after.contains(['%', '/', '\\'])).then_some(PathPattern {
            element,
            before,
            width,
            after,
        })
    }

    pub fn name(&self, number: usize) -> String {
        let width = self.width;
        format!("{}{number:0width$}{}", self.before, self.after)
    }
}
