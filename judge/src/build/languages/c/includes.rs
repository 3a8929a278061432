//! The standard headers with which a C++ source starts.

/// Those of the C library that programs include by their old names.
const C_HEADERS: &str =
    "assert.h ctype.h float.h inttypes.h limits.h math.h stdint.h stdio.h stdlib.h string.h time.h";
/// Those of the C++ library, up to C++23. Any other name may be a header of the user's, which may
/// change the program when it is included twice.
const CPP_HEADERS: &str = "algorithm any array atomic barrier bit bitset cassert ccomplex cctype \
    cerrno cfenv cfloat charconv chrono cinttypes ciso646 climits clocale cmath codecvt compare \
    complex concepts condition_variable coroutine csetjmp csignal cstdalign cstdarg cstdbool \
    cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar cwctype deque exception \
    execution expected filesystem flat_map flat_set format forward_list fstream functional future \
    generator initializer_list iomanip ios iosfwd iostream istream iterator latch limits list \
    locale map mdspan memory memory_resource mutex new numbers numeric optional ostream print \
    queue random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location \
    span spanstream sstream stack stacktrace stdexcept stdfloat stop_token streambuf string \
    string_view strstream syncstream system_error thread tuple type_traits typeindex typeinfo \
    unordered_map unordered_set utility valarray variant vector version";
/// As `"bits/stdc++.h"`, it is the system's too unless a file beside the source has that name.
pub const ALL_IN_ONE: &str = "bits/stdc++.h";

/// Its first lines, for as long as each includes a standard header, less the comments between them.
/// Empty if they are too quick to compile to be worth a precompiled header.
///
/// Anything else ends the list, so no `#define` or `#pragma` is ever moved across an include.
pub fn leading_includes(source: &str) -> String {
    let mut rest = source.trim_start_matches('\u{feff}');
    let mut names: Vec<&str> = Vec::new();
    while let Some((name, after)) = skip_comments(rest).and_then(include_at) {
        names.push(name);
        rest = after;
    }
    if names.iter().all(|name| is_from_c(name)) {
        return String::new();
    }
    names
        .iter()
        .map(|name| format!("#include <{name}>\n"))
        .collect()
}

/// The same, after any one-line `#define`s that come first, which are then part of the list.
pub fn leading_defines_and_includes(source: &str) -> String {
    let mut rest = source.trim_start_matches('\u{feff}');
    let mut defines = String::new();
    while let Some((line, after)) = skip_comments(rest).and_then(define_at) {
        defines += line;
        defines.push('\n');
        rest = after;
    }
    match leading_includes(rest) {
        includes if includes.is_empty() => includes,
        includes => defines + &includes,
    }
}

/// The line and the text after it, unless it may go on in the next line.
fn define_at(text: &str) -> Option<(&str, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let line = line.trim_end();
    let may_go_on = line.ends_with('\\')
        || ["/*", "??/", "\r", "R\""]
            .iter()
            .any(|sign| line.contains(sign));
    (line.starts_with("#define ") && !may_go_on).then_some((line, rest))
}

/// `None` at a comment whose end is in doubt.
fn skip_comments(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_ascii_start();
        let (comment, rest) = if let Some(comment) = text.strip_prefix("//") {
            comment.split_once('\n')?
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/")?
        } else {
            return Some(text);
        };
        let joins_lines = |line: &str| line.trim_end().ends_with('\\') || line.contains("??/");
        let has_lone_return = comment.replace("\r\n", "").trim_end().contains('\r');
        if comment.lines().any(joins_lines) || has_lone_return {
            return None;
        }
        text = rest;
    }
}

/// The header's name and the text after it.
fn include_at(text: &str) -> Option<(&str, &str)> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let text = text.strip_prefix('#')?.trim_start_matches(BLANKS);
    let text = text.strip_prefix("include")?.trim_start_matches(BLANKS);
    let (name, rest) = match text.strip_prefix('<') {
        Some(inside) => inside.split_once('>')?,
        None => text
            .strip_prefix('"')?
            .split_once('"')
            .filter(|(name, _)| *name == ALL_IN_ONE)?,
    };
    let tail = rest.lines().next().unwrap_or_default().trim_ascii();
    (is_standard(name) && (tail.is_empty() || tail.starts_with("//"))).then_some((name, rest))
}

fn is_standard(name: &str) -> bool {
    let is_plain = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    let in_pb_ds = name
        .strip_prefix("ext/pb_ds/")
        .and_then(|rest| rest.strip_suffix(".hpp"));
    let mut listed = CPP_HEADERS.split(' ').chain(C_HEADERS.split(' '));
    listed.any(|known| known == name)
        || in_pb_ds.is_some_and(is_plain)
        || [ALL_IN_ONE, "bits/extc++.h"].contains(&name)
}

/// Such as `stdio.h` and `cstdio`.
fn is_from_c(name: &str) -> bool {
    let mut known = C_HEADERS.split(' ');
    known.any(|old| name == old || name.strip_prefix('c') == old.strip_suffix(".h"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{leading_defines_and_includes, leading_includes};
    use crate::seeded::seeded;

    #[test]
    fn the_list_ends_at_anything_that_could_change_a_header() {
        const BOTH: &str = "#include <vector>\n#include <map>\n";
        for (source, expected) in [
            (
                "\u{feff}// a\r\n/* b\n*/ # include<vector> // c\r\n\n#include <map>\nint x;",
                BOTH,
            ),
            (
                "#include <vector>\n#include <map>\n#define int long\n#include <set>",
                BOTH,
            ),
            (
                "#include <vector>\n#include <map>\n#include <mine.h>\n#include <set>",
                BOTH,
            ),
            (
                "#include <vector>\n#include <map>\n// \\\n#include <set>",
                BOTH,
            ),
            ("#include <vector>\n#include <map>\n#include <mine>", BOTH),
            ("#define NDEBUG\n#include <bits/stdc++.h>", ""),
            ("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>", ""),
            ("#if 0\n#include <bits/stdc++.h>\n#endif", ""),
            ("/* #include <vector> */", ""),
            ("#include <cstdio>\n#include <math.h>", ""),
        ] {
            assert_eq!(leading_includes(source), expected, "{source}");
        }
    }

    #[test]
    fn defines_that_come_first_are_listed_if_their_ends_are_sure() {
        for (source, expected) in [
            (
                "// a\n#define NDEBUG\r\n#include <map>\n#define N 5\n#include <set>",
                "#define NDEBUG\n#include <map>\n",
            ),
            ("#define A \\\n#include <map>\n", ""),
            ("#define A /*\n#include <map>\n*/", ""),
            ("#define A\nint x;", ""),
        ] {
            assert_eq!(leading_defines_and_includes(source), expected, "{source}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_list_is_its_own_list(source in r"(#|include|<map>|<é|//|/\*|\*/|\\| |\n|\r|#include <set>\n){0,12}") {
            let list = leading_includes(&source);
            prop_assert_eq!(leading_includes(&list), list);
        }
    }
}
