//! Reads a package of Codeforces' Polygon: a full one, or a standard one, which leaves out the
//! generated inputs and all answers.
//!
//! Every part that decides verdicts is honoured, or named in a warning or a refusal.

mod files;
mod generation;
mod judging;
mod jury;
mod programs;
mod scoring;
mod solutions;
mod testset;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::files::PackageFiles;
use self::programs::ProgramReader;
use self::testset::{JUDGED, Testset, validator_options};
use self::xml::{Element, XmlFile};
use super::request::{OwnCases, PackageFormat, Request};
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::paths::file_name;
use crate::problem::{Generation, Problem};

const DESCRIPTOR: &str = "problem.xml";

/// What `<assets>` may hold. Anything else there would be a program that takes part in judging.
const ASSETS: [&str; 5] = [
    "checker",
    "interactor",
    "validator",
    "validators",
    "solutions",
];

pub struct Polygon;

impl PackageFormat for Polygon {
    fn marker(&self) -> &'static str {
        DESCRIPTOR
    }

    fn recognises(&self, folder: &Path) -> bool {
        folder.join(DESCRIPTOR).is_file()
    }

    fn folder_of_solution(&self, path: &Path) -> Option<PathBuf> {
        let mut nearest = path.ancestors().take(2);
        let folder = nearest.find(|one| one.ends_with("solutions"))?.parent()?;
        self.recognises(folder).then(|| folder.into())
    }

    fn read(
        &self,
        folder: &Path,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem> {
        let descriptor = XmlFile::read(&folder.join(DESCRIPTOR))?;
        let root = descriptor.root();
        if root.name() != "problem" {
            return Err(root.error("this is not a Polygon package, which starts with <problem>"));
        }
        let files = PackageFiles::new(folder)?;
        let package = PolygonPackage {
            root,
            programs: ProgramReader::new(root, &files, request.languages)?,
            files: &files,
            request,
        };
        package.read_problem(diagnostics)
    }
}

struct PolygonPackage<'a> {
    root: Element<'a>,
    files: &'a PackageFiles,
    programs: ProgramReader<'a>,
    request: &'a Request<'a>,
}

impl PolygonPackage<'_> {
    fn read_problem(&self, diagnostics: &mut Diagnostics) -> Result<Problem> {
        let judging = self.root.required("judging")?;
        judging::refuse_several_runs(judging)?;
        self.refuse_unknown_assets()?;
        judging::warn_of_other_testsets(judging, diagnostics);
        let testset = Testset::read(judging, self.files)?;

        let mut problem = self.empty_problem(&testset);
        self.set_jury(&mut problem, diagnostics)?;
        judging::set_limits(&mut problem, testset.element)?;
        judging::set_run_files(&mut problem, judging)?;
        self.set_cases(&mut problem, &testset)?;
        self.add_solutions(&mut problem, diagnostics)?;
        if self.request.own_cases != OwnCases::Replaced {
            problem.scoring = scoring::read(judging, &testset)?.map(Arc::new);
            solutions::expect_full_marks(&mut problem);
        }
        if self.request.wants_self_tests() {
            self.add_self_tests(&mut problem, diagnostics);
        }
        Ok(problem)
    }

    fn refuse_unknown_assets(&self) -> Result<()> {
        let mut assets = self.root.required("assets")?.children();
        match assets.find(|asset| !ASSETS.contains(&asset.name()) && !asset.is_empty()) {
            Some(asset) => Err(asset.error(format!(
                "the judge does not know <{}>, so no verdict could be trusted",
                asset.name()
            ))),
            None => Ok(()),
        }
    }

    fn empty_problem(&self, testset: &Testset<'_>) -> Problem {
        let folder = &self.files.folder;
        let testsets = self.root.all("judging/testset");
        let names = testsets.iter().filter_map(|own| own.attribute("name"));
        let is_plain = |name: &&str| name.starts_with(char::is_alphanumeric) && !name.contains('/');
        let with_cases = names
            .filter(is_plain)
            .chain(["statements", "statement-sections"]);
        Problem {
            other_case_folders: with_cases.map(|name| folder.join(name)).collect(),
            title: self.title().unwrap_or_default().into(),
            read_only_folder: Some(folder.clone()),
            ..Problem::new(file_name(folder), testset.folder.clone())
        }
    }

    /// The English name, or else the first.
    fn title(&self) -> Option<&str> {
        let names = self.root.all("names/name");
        let english = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"));
        english.or(names.first())?.attribute("value")
    }

    fn set_cases(&self, problem: &mut Problem, testset: &Testset<'_>) -> Result<()> {
        let (tests, validator_count) = (&testset.tests, problem.validators.len());
        problem.cases = tests
            .iter()
            .map(|test| test.case(validator_count))
            .collect();
        problem.default_options = Some(validator_options(Some(JUDGED), None, validator_count));

        let are_judged = self.request.own_cases == OwnCases::Judged;
        problem.generation = Some(if are_judged {
            self.generation(tests)?
        } else {
            Generation::default()
        });
        let lacks_answers = problem.cases.iter().any(|case| case.answer.is_none());
        problem.reference = match self.main_solution() {
            Err(error) if are_judged && lacks_answers => return Err(error),
            main => main.ok(),
        };
        Ok(())
    }
}
