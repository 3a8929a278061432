//! Each kind of mistake in each language, and what is left alone.

use crate::mutate::Syntax::{self, C, Java, Python, Rust};
use crate::mutate::mutations;

fn mutants(syntax: Syntax, code: &str) -> Vec<String> {
    let source = match syntax {
        C | Java => format!("int main() {{\n{code}\n}}"),
        Rust => format!("fn main() {{\n{code}\n}}"),
        Python => code.to_string(),
    };
    let text = |mutation: &crate::mutate::Mutation| {
        String::from_utf8(mutation.apply(source.as_bytes())).unwrap()
    };
    mutations(source.as_bytes(), syntax)
        .iter()
        .map(text)
        .collect()
}

/// Each row is a syntax, some code, and a text that only a mutant of it holds.
fn assert_made(rows: &[(Syntax, &str, &str)]) {
    let is_missing = |&&(syntax, code, wanted): &&(Syntax, &str, &str)| {
        code.contains(wanted)
            || !mutants(syntax, code)
                .iter()
                .any(|text| text.contains(wanted))
    };
    let missing: Vec<_> = rows.iter().filter(is_missing).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn comparisons() {
    assert_made(&[
        (C, "vector<int> v; f(a < b);", "a <= b"),
        (C, "f(a < b && c > d);", "c >= d"),
        (Rust, "let x = a >= b;", "a > b"),
        (Python, "x = a == b", "a != b"),
        (Java, "f(a <= b);", "a >= b"),
    ]);
}

#[test]
fn bounds() {
    assert_made(&[
        (C, "for (int i = l; i < n; i++) f(i);", "i = l + 1;"),
        (C, "for (int i = n - 1; i >= 0; i--) f(i);", "i = n;"),
        (
            C,
            "#define rep(i, n) for (int i = 0; i < n; i++)\nrep(j, m) f(j);",
            "rep(j, m - 1)",
        ),
        (
            Java,
            "for (int i = 0; i < 1 << n; i++) f(i);",
            "i < (1 << n) - 1;",
        ),
        (C, "for (int i : v) f(a[i]);", "a[i - 1]"),
        (Python, "mid = (lo + hi) // 2\nlo = mid", "lo = mid + 1"),
        (Rust, "for i in 0..n {}", "0..=n"),
        (Rust, "for i in a..v.len() {}", "a..v.len() - 1 {"),
        (Python, "for i in range(1, n + 1): f(i)", "range(1, n)"),
        (Python, "x = s[a:b]", "s[a + 1:b]"),
    ]);
}

#[test]
fn constants() {
    assert_made(&[
        (
            C,
            "#define MOD 1'000'000'007\nf(x % MOD);",
            "MOD 1000000006",
        ),
        (C, "const int INF = 1e9; f(INF);", "INF = 1e6"),
        (C, "int best = INT_MIN;", "best = 0"),
        (C, "f(x < 1e-9);", "1e-2"),
        (Rust, "let a = 5usize;", "6usize"),
        (Rust, "let a = 0xFFFF;", "0xfffe"),
        (Python, "best = -10 ** 18", "best = 0"),
        (Python, "best = float('inf')", "best = 1000000000"),
        (Java, "int a = -1;", "a = 0;"),
    ]);
}

#[test]
fn operators() {
    assert_made(&[
        (C, "cout << (a << b);", "cout << (a >> b)"),
        (C, "f(lower_bound(a, b, c));", "upper_bound"),
        (C, "f(std::abs(a));", "f((a))"),
        (Rust, "let x = a.min(b).abs();", "a.min(b);"),
        (Rust, "x ^= y;", "x |= y"),
        (Python, "x = a and b", "a or b"),
        (Python, "x = bisect.bisect_left(a, b)", "bisect_right"),
        (Java, "while (f()) { g(true); continue; }", "break"),
    ]);
}

#[test]
fn narrower_types() {
    assert_made(&[
        (
            C,
            "typedef long long ll; ll a = f();",
            "typedef int ll; ll a",
        ),
        (C, "using ll = long long; ll a = f();", "long long; int a"),
        (C, "#define int long long\nint a = f();", "#define int int"),
        (
            C,
            "long long s = f(); printf(\"%lld\", s);",
            "int s = f(); printf(\"%lld\", (long long)(s))",
        ),
        (
            C,
            "int64_t s = f(); g(max(s, 0LL));",
            "int s = f(); g(max<long long>(s, 0LL))",
        ),
        (
            C,
            "long long n, s = f(); scanf(\"%lld\", &n);",
            "long long n; int s = f();",
        ),
        (C, "f(1LL * a * b);", "f(a * b)"),
        (C, "f((long long)a * b);", "f(a * b)"),
        (C, "double x = f();", "float x"),
        (
            Rust,
            "let a: i64 = 1i64;\nlet b: Vec<i64>;",
            "a: i32 = 1i32;\nlet b: Vec<i32>",
        ),
        (Java, "long a = in.nextLong();", "int a = in.nextInt()"),
    ]);
}

#[test]
fn dropped_parts() {
    assert_made(&[
        (C, "f(); sort(a, b);", "f(); ;"),
        (C, "if (a) { f(); return; }", "f(); ; }"),
        (C, "x = (a + b) % m;", "x = (a + b);"),
        (C, "if (a > b || c && d) f();", "if (a > b || d)"),
        (Rust, "if a < b { v.clear(); f(); }", "{ ; f(); }"),
        (Rust, "if a < b { f(); }", "if false {"),
        (Python, "x = 0\nx %= m", "x = 0\npass"),
        (Python, "if(a): f()", "if True: f()"),
        (Python, "if a in s and b: f()", "if b: f()"),
        (
            Java,
            "if (a) f(); else g(a,\n// why\nb);",
            "else \n// why\n;",
        ),
    ]);
}

#[test]
fn shorter_arrays() {
    assert_made(&[
        (C, "const int N = 1e5 + 5; int a[N];", "a[99999]"),
        (C, "int a[2000], b[3000];", "b[300]"),
        (C, "vector<int> a(m), b(n + 1);", "b(n)"),
        (Rust, "let a = vec![0; n + 1];", "vec![0; n]"),
        (Python, "a = [0] * (n + 1)", "[0] * ((n + 1) // 2)"),
        (Python, "a = [0] * n", "[0] * (n - 1)"),
        (Java, "int[] a = new int[n + 1];", "new int[n]"),
    ]);
}

#[test]
fn what_would_not_build_or_could_not_matter_is_left_alone() {
    let rows = [
        (
            C,
            "map<int, vector<pair<int, int>>> m; char *p = &c; int &r = *q;",
        ),
        (
            C,
            "ios::sync_with_stdio(false); cin.tie(0); cin >> a >> b; assert(a < 5); return 0;",
        ),
        (
            C,
            "#include <a/b.h>\n#define UNUSED (1 + 2)\n#ifdef LOCAL\nf(1);\n#endif",
        ),
        (C, "long long a; scanf(\"%lld\", &a);"),
        (
            Rust,
            "#[repr(align(8))] let f = |a: &'a Vec<u8>| -*a.0; use a::*;",
        ),
        (
            Python,
            "import a\nfrom b import *\nsys.setrecursionlimit(10 ** 6)\nx: A | B = y",
        ),
        (
            Python,
            "@cache(5)\ndef main(a: Literal[1], *b) -> A | B:\n  '''1 < 2'''\nif __name__ == '__main__': main()",
        ),
        (
            Java,
            "@Size(3) Map<A, List<? extends B>> m = new HashMap<>(); String s = a + \"b\";",
        ),
    ];
    for (syntax, code) in rows {
        assert_eq!(mutants(syntax, code), [""; 0]);
    }
}
