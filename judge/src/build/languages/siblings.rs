//! Programs of several files, in languages whose sources do not name the files that they use.

use std::path::PathBuf;

use crate::build::BuildError;
use crate::build::input::Use;
use crate::build::job::Job;
use crate::paths::{entries, file_name, is_ignored};

/// How a language tells that a program goes on in the files beside its source.
pub struct Siblings {
    /// What the compiler says of a name that it does not know, in small letters.
    pub undefined: &'static [&'static str],
    /// Whether a source is a program of its own, and so another solution.
    pub is_program: fn(&str) -> bool,
}

impl Siblings {
    /// Compiles the job's sources, and where a name is undefined, the files beside them too.
    pub fn compile<T>(
        &self,
        job: &mut Job<'_>,
        compile: impl Fn(&mut Job<'_>) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let alone = compile(job);
        let misses_name =
            matches!(&alone, Err(BuildError::Rejected(errors)) if self.names_undefined(errors));
        if !misses_name || job.source.staged.is_some() {
            return alone;
        }
        let helpers = self.helpers(job)?;
        if helpers.is_empty() {
            return alone;
        }
        job.product.modules.extend(helpers.clone());
        job.sources.extend(helpers);
        compile(job)
    }

    fn names_undefined(&self, errors: &str) -> bool {
        let errors = errors.to_lowercase();
        self.undefined.iter().any(|sign| errors.contains(sign))
    }

    fn helpers(&self, job: &mut Job<'_>) -> Result<Vec<PathBuf>, BuildError> {
        let folder = job.source_folder();
        job.depend_on(&folder, Use::Listing);
        let mut helpers = Vec::new();
        for file in entries(&folder)? {
            let is_source = job.language.claims(&file) && !is_ignored(&file_name(&file));
            if is_source
                && file != job.source.path
                && file.is_file()
                && !(self.is_program)(&String::from_utf8_lossy(&job.read(&file)?))
            {
                helpers.push(file);
            }
        }
        Ok(helpers)
    }
}

/// Whether `name` stands in `text` as a word of its own, before an opening bracket.
pub fn has_function(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let continues_word =
            text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '_');
        !continues_word && text[start + name.len()..].trim_start().starts_with('(')
    })
}
