//! A built program, and how to start it.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::cache::Folder;
use super::stage::STAGE;
use super::toolchain::Tool;
use crate::exec::{Access, Profile};
use crate::model::{Limits, Size};
use crate::project::Source;

/// The name of the compiled file within the build folder.
pub const BINARY: &str = "program";

pub struct Program {
    pub source: Source,
    run: Vec<String>,
    folder: Folder,
    entry: String,
    runner: Option<Tool>,
    readable: Vec<PathBuf>,
    debug: bool,
}

/// The commands that compile and run `source`.
pub fn commands(source: &Source) -> (Vec<String>, Vec<String>) {
    if let Some(language) = &source.language {
        return (language.compile.clone(), language.run.clone());
    }
    if source.bundle.is_some() {
        return (
            Vec::new(),
            ["/bin/sh", "-c", "\"$0\" \"$@\"", "{source}"].map(String::from).into(),
        );
    }
    // A script's interpreter is looked up here, because the script gets no useful PATH of its own.
    let mut head: Vec<u8> = Vec::new();
    let _ = File::open(&source.path).and_then(|file| file.take(256).read_to_end(&mut head));
    let first_line =
        head.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let first_line = String::from_utf8_lossy(first_line.unwrap_or_default());
    let mut words = first_line
        .split_whitespace()
        .skip_while(|word| word.ends_with("/env") || *word == "-S")
        .peekable();
    let is_binary = head.starts_with(b"\x7fELF") || head.contains(&0);
    let shell = (words.peek().is_none() && !is_binary).then_some("/bin/sh");
    (Vec::new(), shell.into_iter().chain(words).chain(["{source}"]).map(String::from).collect())
}

pub fn debugging(words: &[String]) -> Vec<String> {
    words.iter().map(|word| word.replace("ONLINE_JUDGE", "LOCAL")).collect()
}

/// Fills in the placeholders. `{source}` on its own stands for all of `sources`.
pub fn expand(
    words: &[String],
    tool: Option<&Tool>,
    folder: &Path,
    sources: &[PathBuf],
    class: &str,
    memory: Size,
) -> Vec<OsString> {
    let heap_mib = (memory.kib() >> 10).max(8);
    // The most that the JVM takes.
    let stack_mib = heap_mib.min(1024);
    let values: [(&str, OsString); 7] = [
        ("{source}", sources.first().cloned().unwrap_or_default().into()),
        ("{binary}", folder.join(BINARY).into()),
        ("{folder}", folder.into()),
        ("{class}", class.into()),
        ("{memory_mib}", heap_mib.to_string().into()),
        ("{stack_mib}", stack_mib.to_string().into()),
        ("{stack_kib}", (stack_mib << 10).to_string().into()),
    ];
    let mut command: Vec<OsString> =
        tool.map(|tool| tool.path.clone().into()).into_iter().collect();
    for word in &words[command.len()..] {
        if word == "{source}" {
            command.extend(sources.iter().map(OsString::from));
            continue;
        }
        let (mut filled, mut rest) = (OsString::new(), word.as_str());
        while let Some((at, (name, value))) =
            values.iter().filter_map(|pair| Some((rest.find(pair.0)?, pair))).min()
        {
            filled.extend([rest[..at].as_ref(), value.as_os_str()]);
            rest = &rest[at + name.len()..];
        }
        filled.push(rest);
        command.push(filled);
    }
    command
}

impl Program {
    pub(super) fn new(
        source: &Source,
        run: Vec<String>,
        folder: Folder,
        entry: String,
        compiler: Option<Tool>,
        runner: Option<Tool>,
        debug: bool,
    ) -> Program {
        // A binary that is not static needs the libraries that came with its compiler.
        let of_tools = compiler.iter().chain(&runner).flat_map(|tool| tool.readable.clone());
        let readable = of_tools.chain([folder.path.clone()]).collect();
        let run = if debug { debugging(&run) } else { run };
        Program { source: source.clone(), run, folder, entry, runner, readable, debug }
    }

    /// How to run it as a trusted program: with the user's tools at hand and all files open.
    pub fn trusted(&self, limits: Limits) -> Profile {
        let mut profile = self.profile(limits);
        let inherited = ["PATH", "HOME"]
            .into_iter()
            .filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        profile.environment.extend(inherited);
        profile
    }

    /// How to run it as a solution. With `hidden` folders it is confined.
    pub fn untrusted(
        &self,
        limits: Limits,
        hidden: Option<&[PathBuf]>,
        writes_files: bool,
    ) -> Profile {
        let mut profile = self.profile(limits);
        profile.environment.push(("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into()));
        profile
            .environment
            .push((if self.debug { "LOCAL" } else { "ONLINE_JUDGE" }.into(), "1".into()));
        profile.access = hidden.map(|hidden| Access::least(&self.readable, hidden, writes_files));
        profile
    }

    fn profile(&self, mut limits: Limits) -> Profile {
        if self.debug {
            limits.time *= 5;
            limits.memory = Size(limits.memory.0 * 4 + Size::from_mib(512).0);
        }
        let source = self.folder.path.join(STAGE).join(&self.entry);
        let command = expand(
            &self.run,
            self.runner.as_ref(),
            &self.folder.path,
            &[source],
            &self.entry,
            limits.memory,
        );
        if let Some(language) = &self.source.language {
            limits.time = limits.time.mul_f64(language.time_factor);
            limits.memory.0 += language.extra_memory.0;
        }
        let mut profile = Profile::new(command, limits);
        profile.environment.push(("LANG".into(), "C.UTF-8".into()));
        if self.debug {
            let options = [
                ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0"),
                ("UBSAN_OPTIONS", "print_stacktrace=1"),
                ("RUST_BACKTRACE", "1"),
            ];
            profile.environment.extend(options.map(|(name, value)| (name.into(), value.into())));
        }
        profile
    }

    /// What a submission of a package may expect to find where it starts.
    pub fn companions(&self) -> Vec<PathBuf> {
        let Some(bundle) = self.source.bundle.as_ref().filter(|bundle| bundle.files.len() > 1)
        else {
            return Vec::new();
        };
        let mut names: Vec<&Path> =
            bundle.files.keys().filter_map(|name| name.iter().next().map(Path::new)).collect();
        names.dedup();
        names
            .into_iter()
            .map(|name| self.folder.path.join(STAGE).join(name))
            .filter(|path| path.exists())
            .collect()
    }

    /// Names files in `text` as the user knows them, rather than by their copies in the cache.
    pub fn without_cache_paths(&self, text: &[u8]) -> Vec<u8> {
        let prefix = format!("{}/", self.folder.path.join(STAGE).display());
        let (mut cleaned, mut start) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(text, &prefix) {
            cleaned.extend_from_slice(&text[start..at]);
            start = at + prefix.len();
        }
        [&cleaned, &text[start..]].concat()
    }
}
