//! The variables that builds and programs get from the user's environment.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use super::BuildSettings;

pub type Variables = BTreeMap<OsString, OsString>;

/// What toolchains need. The rest may hold secrets that a source could embed.
const FOR_TOOLS: &str = "PATH HOME LANG LC_ALL SDKROOT DEVELOPER_DIR SOURCE_DATE_EPOCH \
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME COMPILER_PATH GCC_EXEC_PREFIX LD_RUN_PATH CC CXX \
    RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTC RUSTFLAGS CARGO_HOME CARGO_ENCODED_RUSTFLAGS JAVA_HOME \
    GOROOT GOPATH GOFLAGS GOMODCACHE GO111MODULE GOWORK GOTOOLCHAIN GOEXPERIMENT GOAMD64 \
    PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT ASDF_DATA_DIR \
    MISE_DATA_DIR VOLTA_HOME DOTNET_ROOT";
const PREFIXES_FOR_TOOLS: [&str; 4] = ["NIX_", "CCACHE_", "CARGO_BUILD_", "CARGO_PROFILE_"];

/// They differ from shell to shell, and would make every build a new one.
const NEVER_PASSED: [&str; 5] = ["_", "PWD", "OLDPWD", "SHLVL", "TMPDIR"];

/// Lists of folders, which the problem's libraries lead.
const MODULE_PATHS: [&str; 6] = [
    "CPATH",
    "CLASSPATH",
    "PYTHONPATH",
    "NODE_PATH",
    "RUBYLIB",
    "PERL5LIB",
];
const OTHER_PATHS: [&str; 4] = [
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
];

/// Where a running interpreter looks for modules.
pub const INTERPRETER_PATHS: [&str; 4] = ["PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB"];

pub fn for_builds(settings: &BuildSettings) -> Variables {
    let is_passed = |name: &str| {
        let is_for_tools = FOR_TOOLS.split_whitespace().any(|known| known == name)
            || PREFIXES_FOR_TOOLS.iter().any(|prefix| name.starts_with(prefix))
            // How version managers are told what to use.
            || (name.ends_with("_VERSION") && !name.starts_with("CARGO_"));
        let is_path = MODULE_PATHS.contains(&name) || OTHER_PATHS.contains(&name);
        !NEVER_PASSED.contains(&name) && !is_path && (is_for_tools || settings.hidden.is_none())
    };
    let mut variables: Variables = env::vars_os()
        .filter(|(name, _)| is_passed(&name.to_string_lossy()))
        .collect();
    if !settings.has_search_paths {
        return variables;
    }
    for name in MODULE_PATHS.into_iter().chain(OTHER_PATHS) {
        set_path(
            &mut variables,
            name,
            &search_path(name, &settings.libraries),
        );
    }
    variables
}

/// The folders in a variable, as absolute paths, since programs start elsewhere than the user.
pub fn search_path(name: &str, libraries: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = if MODULE_PATHS.contains(&name) {
        libraries.to_vec()
    } else {
        Vec::new()
    };
    let value = env::var_os(name).unwrap_or_default();
    folders.extend(env::split_paths(&value).filter_map(|folder| std::path::absolute(folder).ok()));
    folders
}

pub fn set_path(variables: &mut Variables, name: &str, folders: &[PathBuf]) {
    if !folders.is_empty() {
        variables.insert(name.into(), joined(folders));
    }
}

pub fn joined(folders: &[PathBuf]) -> OsString {
    folders
        .iter()
        .map(|folder| folder.as_os_str())
        .collect::<Vec<_>>()
        .join(":".as_ref())
}
