//! The tests that solutions are judged on.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::{PackageFiles, PathPattern};
use super::xml::Element;
use crate::error::Result;
use crate::paths::file_name;
use crate::problem::{Case, CaseOptions};

/// The name of the testset that is judged.
pub const JUDGED: &str = "tests";
const MAX_TESTS: u64 = 100_000;

pub struct Testset<'a> {
    pub element: Element<'a>,
    /// It holds all inputs and answers.
    pub folder: PathBuf,
    pub tests: Vec<ListedTest<'a>>,
}

/// Its files need not exist.
pub struct ListedTest<'a> {
    pub element: Element<'a>,
    /// Counted from 1.
    pub number: usize,
    pub input: PathBuf,
    pub answer: PathBuf,
}

impl<'a> Testset<'a> {
    pub fn read(judging: Element<'a>, files: &PackageFiles) -> Result<Testset<'a>> {
        let mut testsets = judging.all("testset");
        testsets.retain(|testset| testset.attribute("name") == Some(JUDGED));
        let [element] = testsets[..] else {
            return Err(judging.error(format!(
                "there must be exactly one <testset> named `{JUDGED}`"
            )));
        };
        let inputs = PathPattern::read(element, "input-path-pattern")?;
        let answers = PathPattern::read(element, "answer-path-pattern")?;
        let test = |number: usize, element: Element<'a>| -> Result<ListedTest<'a>> {
            Ok(ListedTest {
                element,
                number,
                input: files.locate(&inputs.name(number), inputs.element)?,
                answer: files.locate(&answers.name(number), answers.element)?,
            })
        };
        let Some(folder) = test(1, element)?.own_folder(files) else {
            return Err(answers.element.error(
                "inputs and answers must be different files in one folder of their own, such as tests/",
            ));
        };
        let tests = (1..).zip(listed_tests(element)?);
        Ok(Testset {
            element,
            folder,
            tests: tests
                .map(|(number, element)| test(number, element))
                .collect::<Result<_>>()?,
        })
    }
}

impl ListedTest<'_> {
    /// A folder that can be hidden from solutions as a whole.
    fn own_folder(&self, files: &PackageFiles) -> Option<PathBuf> {
        let folder = self.input.parent()?;
        let is_own = folder != files.folder && self.answer.parent() == Some(folder);
        (is_own && self.input != self.answer).then(|| folder.into())
    }

    pub fn name(&self) -> String {
        file_name(&self.input)
    }

    pub fn group(&self) -> Option<&str> {
        self.element.attribute("group")
    }

    pub fn case(&self, validator_count: usize) -> Case {
        let in_folder = |path: &PathBuf| PathBuf::from(file_name(path)).into();
        Case {
            name: self.name().into(),
            input: in_folder(&self.input),
            answer: self.answer.exists().then(|| in_folder(&self.answer)),
            options: Some(validator_options(
                Some(JUDGED),
                self.group(),
                validator_count,
            )),
        }
    }
}

/// The `<test>` elements of a testset, be it the solutions', the checker's or a validator's.
pub fn listed_tests(testset: Element<'_>) -> Result<Vec<Element<'_>>> {
    let tests = testset.all("tests/test");
    let Some(stated) = testset.optional("test-count")? else {
        return Ok(tests);
    };
    let count = stated.number(0..=MAX_TESTS)? as usize;
    if count != tests.len() {
        return Err(stated.error(format!(
            "this says {count}, but <tests> lists {}",
            tests.len()
        )));
    }
    Ok(tests)
}

/// Tells each validator where an input belongs.
pub fn validator_options(
    testset: Option<&str>,
    group: Option<&str>,
    validator_count: usize,
) -> Arc<CaseOptions> {
    let mut arguments: Vec<String> = Vec::new();
    for (flag, value) in [("--testset", testset), ("--group", group)] {
        if let Some(value) = value {
            arguments.extend([flag.into(), value.into()]);
        }
    }
    Arc::new(CaseOptions {
        validator_arguments: vec![arguments; validator_count],
        ..CaseOptions::default()
    })
}
