//! What holds for any source.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;

use crate::mutate::{Syntax, mutations};
use crate::seeded::seeded;

const SYNTAXES: &[Syntax] = &[Syntax::C, Syntax::Rust, Syntax::Python, Syntax::Java];
const PIECES: &str = "( ) [ ] { } ( ) ; ; , : :: . .. = < > >> + - * % && | ! ? @ # $ \n \n \r\n \\ \" ' /* // \
    a a N 0 1 1 7 1e18 1LL 0xff 170141183460469231731687303715884105727 if else for in range def fn let const \
    define ifdef endif typedef using long double i64 vector new abs min printf return break and INT_MAX main é";

fn decoys(syntax: Syntax) -> &'static [&'static [u8]] {
    match syntax {
        Syntax::C => &[
            b"// 1 < 2 \xE9\\\n 3 + 4\n",
            b"/* 1 < 2\n*/",
            b"R\"x()\" 1 < 2)x\";",
            b"'\"'; \"\\\" 1 < 2\";",
        ],
        Syntax::Rust => &[
            b"/* /* */ 1 < 2 */",
            b"r#\"\" 1 < 2\"#;",
            b"'\"'; &'a x; \"\n1 < 2\";",
            b"// 1 < 2\r\n",
        ],
        Syntax::Python => &[
            b"# 1 < 2 \xE9\n",
            b"'''\n' 1 < 2'''\n",
            b"f\"{d[\"1 < 2\"]} + 1\"\n",
            b"r'\\' 1 < 2'\n",
        ],
        Syntax::Java => &[
            b"\"\"\"\n\" 1 < 2\"\"\";",
            b"/** 1 < 2 */",
            b"'\\''; \"1 < 2\";",
            b"// 1 < 2 \\\n",
        ],
    }
}

fn check_any_source(source: &[u8], syntax: Syntax) {
    let line_count = |text: &[u8]| text.split(|&byte| byte == b'\n').count();
    let all = mutations(source, syntax);
    assert_eq!(all, mutations(source, syntax));
    let mut texts = HashSet::from([source.to_vec()]);
    for mutation in all {
        let text = mutation.apply(source);
        assert_eq!(line_count(&text), line_count(source));
        assert!((1..=line_count(source) as u64).contains(&mutation.line));
        assert!(texts.insert(text));
        assert!(!mutation.lines(source).0.contains('\n'));
        assert!(mutation.numbers_nearby().len() <= 6);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_bytes_keep_their_lines(source in prop::collection::vec(any::<u8>(), 0..60), syntax in select(SYNTAXES)) {
        check_any_source(&source, syntax);
    }

    #[test]
    fn any_lexemes_keep_their_lines(
        pieces in prop::collection::vec(select(PIECES.split(' ').collect::<Vec<_>>()), 0..30),
        syntax in select(SYNTAXES),
    ) {
        check_any_source(pieces.join(" ").as_bytes(), syntax);
    }

    #[test]
    fn only_the_code_between_comments_and_strings_changes(
        picks in prop::collection::vec(0..4_usize, 0..5),
        syntax in select(SYNTAXES),
    ) {
        let with_code = |&pick: &usize| [decoys(syntax)[pick], b"x == y;\n"].concat();
        let source: Vec<u8> = picks.iter().flat_map(with_code).collect();
        let whats: Vec<String> = mutations(&source, syntax).into_iter().map(|mutation| mutation.what).collect();
        prop_assert_eq!(whats, vec!["`==` became `!=`"; picks.len()]);
    }
}
