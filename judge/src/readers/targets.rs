//! Works out which problem each word of the command line belongs to.

use std::path::{Path, PathBuf};

use super::Selection;
use super::package::Package;
use super::project::{CONFIG_FILE, Project};
use super::unpacker::{ArchivePath, Contents, Unpacker, archive_on};
use crate::copies::original_path;
use crate::error::{At, Error, Result};
use crate::paths::{absolute, entries};

#[derive(Clone)]
pub enum Origin {
    Project(String),
    Package(Package),
    /// A problem made of flags alone.
    Loose,
    /// The same for this source alone, whose cases lie near it.
    Lone(PathBuf),
}

/// A problem, and which of its solutions are wanted.
pub struct Target {
    pub origin: Origin,
    pub is_whole: bool,
    /// Files and folders of solutions.
    pub named: Vec<PathBuf>,
}

impl Target {
    fn whole(origin: Origin) -> Target {
        Target {
            origin,
            is_whole: true,
            named: Vec::new(),
        }
    }

    pub fn package_folder(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Package(package) => Some(&package.folder),
            _ => None,
        }
    }

    /// What tells it from another problem of the same name.
    pub fn own_path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Lone(source) => Some(source),
            _ => self.package_folder(),
        }
    }

    fn has_same_problem(&self, other: &Target) -> bool {
        match (&self.origin, &other.origin) {
            (Origin::Project(id), Origin::Project(other)) => id == other,
            (Origin::Package(package), Origin::Package(other)) => package.folder == other.folder,
            (Origin::Loose, Origin::Loose) => true,
            (Origin::Lone(source), Origin::Lone(other)) => source == other,
            _ => false,
        }
    }
}

/// One target for each problem, in the order of their first mention.
pub fn resolve(
    selection: &Selection,
    project: &Project,
    unpacker: &mut Unpacker,
) -> Result<Vec<Target>> {
    let mut resolver = Resolver {
        selection,
        project,
        unpacker,
        given_problem: None,
    };
    if let Some(word) = &selection.problem {
        resolver.given_problem = Some(resolver.one_problem(word)?);
    }
    if selection.targets.is_empty() {
        return resolver.default_targets();
    }
    let mut targets: Vec<Target> = Vec::new();
    for word in &selection.targets {
        for new in resolver.targets_of(word)? {
            match targets
                .iter_mut()
                .find(|known| known.has_same_problem(&new))
            {
                Some(known) => {
                    known.is_whole |= new.is_whole;
                    known.named.extend(new.named);
                }
                None => targets.push(new),
            }
        }
    }
    Ok(targets)
}

/// The nearest folder that holds all the targets, if they all are packages. It may be, or lie in, an archive.
pub fn folder_of_packages(targets: &[Target]) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = targets
        .iter()
        .map(|target| target.package_folder().map(original_path))
        .collect::<Option<_>>()?;
    let holds_all = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
    folders
        .first()?
        .ancestors()
        .find(holds_all)
        .map(PathBuf::from)
}

struct Resolver<'a> {
    selection: &'a Selection,
    project: &'a Project,
    unpacker: &'a mut Unpacker,
    /// That of `--problem`.
    given_problem: Option<Origin>,
}

impl Resolver<'_> {
    fn one_problem(&mut self, word: &Path) -> Result<Origin> {
        match &self.targets_of(word)?[..] {
            [target] if target.is_whole => Ok(target.origin.clone()),
            _ => Err(Error::at(word, "this is not one problem or package")),
        }
    }

    fn default_targets(&mut self) -> Result<Vec<Target>> {
        if let Some(origin) = &self.given_problem {
            Ok(vec![Target::whole(origin.clone())])
        } else if self.project.exists {
            Ok(self.whole_project())
        } else {
            self.targets_of(Path::new("."))
                .map_err(|_| Project::missing())
        }
    }

    fn whole_project(&self) -> Vec<Target> {
        self.project
            .ids
            .iter()
            .map(|id| Target::whole(Origin::Project(id.clone())))
            .collect()
    }

    fn targets_of(&mut self, word: &Path) -> Result<Vec<Target>> {
        let text = word.to_string_lossy();
        let id = text.trim_end_matches('/');
        let path = absolute(word).at(word)?;
        if !self.project.has_problem(id)
            && let Some(entered) = self.unpacker.enter(&path, Contents::Packages)?
        {
            return self.targets_in_archive(&entered).at(word);
        }
        if self.project.has_problem(id) || !path.exists() {
            if text.contains('/') && !text.ends_with('/') {
                path.metadata().at(word)?;
            }
            self.project.check_known(id)?;
            return Ok(vec![Target::whole(Origin::Project(id.into()))]);
        }
        let origin = if let Some(origin) = self.given_problem.as_ref().filter(|_| path.is_file()) {
            origin.clone()
        } else if let Some(place) = self.project.locate(&path, "solutions") {
            if place.is_problem_folder() {
                return Ok(vec![Target::whole(Origin::Project(place.id))]);
            }
            Origin::Project(place.id)
        } else if let Some(package) = Package::of_solution(&path) {
            Origin::Package(package)
        } else if path.is_dir() {
            return self.problems_in(&path).at(word);
        } else if let Some(folder) = path.parent()
            && Package::markers()
                .iter()
                .any(|marker| path.ends_with(marker))
        {
            return self.problems_in(folder).at(word);
        } else {
            self.loose(&path)
        };
        Ok(vec![Target {
            origin,
            is_whole: false,
            named: vec![path],
        }])
    }

    fn loose(&self, file: &Path) -> Origin {
        if self.selection.cases.is_some() || self.selection.makes_inputs {
            Origin::Loose
        } else {
            Origin::Lone(file.into())
        }
    }

    fn targets_in_archive(
        &self,
        ArchivePath { archive, copy }: &ArchivePath,
    ) -> Result<Vec<Target>> {
        copy.metadata()?;
        let origin = |package: Package| Origin::Package(package.within(archive));
        if let Some(package) = Package::of_solution(copy) {
            let given = self.given_problem.clone().filter(|_| copy.is_file());
            return Ok(vec![Target {
                origin: given.unwrap_or_else(|| origin(package)),
                is_whole: false,
                named: vec![copy.clone()],
            }]);
        }
        let packages = Package::all_under(copy);
        if packages.is_empty() {
            let markers = Package::markers().join(" or ");
            return Err(Error::new(format!(
                "this holds no package with a {markers}; an archive of cases goes after --cases"
            )));
        }
        Ok(packages
            .into_iter()
            .map(origin)
            .map(Target::whole)
            .collect())
    }

    /// The problems that a folder stands for.
    fn problems_in(&self, folder: &Path) -> Result<Vec<Target>> {
        let project = self.project;
        if let Some(place) = project
            .locate(folder, "cases")
            .filter(|place| place.is_problem_folder())
        {
            return Ok(vec![Target::whole(Origin::Project(place.id))]);
        }
        let is_top = ["", "cases", "solutions"]
            .iter()
            .any(|name| folder == project.root.join(name));
        if is_top && !project.ids.is_empty() {
            return Ok(self.whole_project());
        }
        let packages = Package::all_under(folder);
        if packages.is_empty() {
            let hint = if folder.join(CONFIG_FILE).exists() {
                "; grade a project with -C"
            } else if entries(folder)?
                .iter()
                .any(|file| archive_on(file).is_some())
            {
                "; to judge the archives in it, name them"
            } else {
                ""
            };
            let markers = Package::markers().join(" or ");
            return Err(Error::new(format!(
                "this folder is no problem and holds no package with a {markers}{hint}"
            )));
        }
        Ok(packages
            .into_iter()
            .map(|package| Target::whole(Origin::Package(package)))
            .collect())
    }
}
