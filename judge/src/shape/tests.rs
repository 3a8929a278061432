//! Seeded properties that tie the visitors of a shape to each other.

use std::collections::HashSet;

use fastrand::Rng;

use super::*;

/// Small enough to list, with counts worked out by other means.
const SMALL: [(&str, u64); 18] = [
    ("int(-3, 5)", 9),
    ("n = int(0, 3)\nints(n, -1, 1)", 1 + 3 + 9 + 27),
    ("ints(3, -2, 2, sorted)", 35),
    ("ints(3, -2, 2, distinct)", 60),
    ("ints(3, -2, 2, sorted, distinct)", 10),
    ("n = int(1, 4)\npermutation(n)", 1 + 2 + 6 + 24),
    ("int(1, 2), string(int(0, 3), \"a-b\")", 2 * 15),
    ("string(int(0, 1), \"ab\")\nstring(int(0, 1), \"ab\")", 9),
    (
        "r = int(0, 2), c = int(0, 2)\ngrid(r, c, \"-+\")",
        5 + 2 + 4 + 4 + 16,
    ),
    ("int(1, 2)\ngrid(2, 2, \" é\")", 32),
    ("n = int(1, 4)\ntree(n)", 1 + 2 + 3 * 8 + 16 * 48),
    ("tree(3, weight = int(1, 2))", 24 * 4),
    ("m = int(0, 9)\ngraph(3, m)", 1 + 6 + 24 + 48),
    ("graph(4, 4, connected)", 15 * 384),
    (
        "n = int(1, 3)\nrepeat(2) { l = int(1, n), int(l, n) }",
        1 + 9 + 36,
    ),
    (
        "t = int(1, 3)\nrepeat(t, sum(n) <= 3) {\nn = int(1, 9)\nints(n, 0, 1)\n}",
        14 + 20 + 8,
    ),
    (
        "repeat(2, sum(a * b) <= 3) { a = int(1, 2), b = int(1, 2) }",
        5,
    ),
    ("n = int(1, 3), int(2, n)", 3),
];

const LARGE: [&str; 7] = [
    "n = int(1, 2e5), q = int(1, min(n, 1000))\na = ints(n, -1e9, 1e9)\nrepeat(q) {\nl = int(1, n), int(l, n)\n}",
    "t = int(1, 1e4)\nrepeat(t, sum(n) <= 2e5) {\nn = int(1, 2e5)\ntree(n, weight = int(1, 1e9))\n}",
    "t = int(1, 1e4)\nrepeat(t, sum(n * m) <= 1e6) {\nn = int(1, 1e6), m = int(1, 1e6)\ngrid(m, n, \".#\")\n}",
    "n = int(2, 1e5), m = int(n - 1, min(2e5, n * (n - 1) / 2))\ngraph(n, m, connected)",
    "n = int(1, 1e5), m = int(0, 1e5)\ngraph(n, m)\npermutation(n)",
    "n = int(1, 1e5)\nints(2 * n, -9223372036854775808, 9223372036854775807, sorted, distinct)",
    "t = int(1, 50)\nrepeat(t) {\nk = int(0, 50)\nrepeat(k) { string(int(1, 20), \"a-z\"), int(0, k) }\n}",
];

fn parse(text: &str) -> Shape {
    Shape::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn assert_valid(shape: &Shape, input: &str) {
    if let Err(fault) = shape.validate(&mut input.as_bytes()) {
        panic!("{fault}\n{input:.300}\n{shape:?}");
    }
}

#[test]
fn enumeration_is_valid_ordered_without_repeats_and_matches_its_count() {
    for (text, count) in SMALL {
        let shape = parse(text);
        assert_eq!(shape.count(MAX_INPUTS), Count::Exactly(count), "{text}");
        let inputs: Vec<Input> = shape.all_inputs().collect();
        assert!(inputs.is_sorted_by_key(Input::size), "{text}");
        let texts: HashSet<String> = inputs.iter().map(Input::text).collect();
        assert_eq!(
            (inputs.len() as u64, texts.len() as u64),
            (count, count),
            "{text}"
        );
        texts.iter().for_each(|input| assert_valid(&shape, input));
    }
}

#[test]
fn values_come_nearest_to_zero_first() {
    let values: String = parse("int(-1, 3)")
        .all_inputs()
        .map(|input| input.text())
        .collect();
    assert_eq!(values, "0\n1\n-1\n2\n3\n");
}

#[test]
fn large_shapes_are_refused_and_a_scope_that_fits_is_found() {
    for text in LARGE {
        assert!(
            matches!(parse(text).count(MAX_INPUTS), Count::AtLeast(n) if n > MAX_INPUTS),
            "{text}"
        );
    }
    let shape = parse(LARGE[0]);
    let (scope, count) = shape.small_scope().unwrap();
    assert_eq!(
        shape.narrowed(&scope).unwrap().all_inputs().count() as u64,
        count
    );
}

#[test]
fn drawn_and_shrunk_inputs_are_valid() {
    let mut random = Rng::with_seed(4);
    for text in SMALL.map(|(text, _)| text).into_iter().chain(LARGE) {
        let shape = parse(text);
        for reach in [0, 1, 2, 3, 5, 8, 20, 100, 3000] {
            let input = shape.draw(&mut random, reach).unwrap();
            assert_valid(&shape, &input.text());
            let size = input.size();
            let shrunk = shape.shrink(input, 60, &mut |candidate| {
                assert_valid(&shape, &candidate);
                if random.u8(..6) == 0 {
                    Attempt::StillFails
                } else {
                    Attempt::Differs
                }
            });
            assert!(shrunk.size <= size);
        }
    }
}

#[test]
fn shrinking_finds_the_needle_in_a_large_input() {
    let shape = parse("n = int(1, 1e5)\nints(n, -1e9, 1e9)");
    let fails = |text: &str| {
        let values: Vec<i64> = text
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse().unwrap())
            .collect();
        values
            .iter()
            .position(|&value| value > 12_345)
            .is_some_and(|at| values[at..].iter().any(|&value| value < -77))
    };
    let mut random = Rng::with_seed(5);
    let mut draws = std::iter::repeat_with(|| shape.draw(&mut random, 5000).unwrap());
    let input = draws
        .find(|input| input.size() > 4000 && fails(&input.text()))
        .unwrap();
    let mut smallest = String::new();
    shape.shrink(input, 1000, &mut |text| match fails(&text) {
        true => {
            smallest = text;
            Attempt::StillFails
        }
        false => Attempt::Differs,
    });
    assert_eq!(smallest, "2\n12346 -78\n");
}

#[test]
fn damaged_shapes_never_panic() {
    let pieces = [
        "(", ")", "{", "}", ",", "\n", "-", "*", "/", "0", "9", "e18", "n", "\"", "é", "=",
        "sum(n)", "int(0,1)",
    ];
    let mut random = Rng::with_seed(6);
    let mut parsed = 0;
    for round in 0..30_000 {
        let original = if round % 2 == 0 {
            SMALL[random.usize(..SMALL.len())].0
        } else {
            LARGE[random.usize(..LARGE.len())]
        };
        let mut text: Vec<char> = original.chars().collect();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..text.len());
            let end = (at + random.usize(..3)).min(text.len());
            text.splice(at..end, pieces[random.usize(..pieces.len())].chars());
        }
        let text: String = text.into_iter().collect();
        match Shape::parse(&text) {
            Err(error) => assert!(text.is_char_boundary(error.at), "{text}"),
            Ok(shape) => {
                parsed += 1;
                let _ = shape.validate(&mut &b"2 2\n1 2\n1 1\n"[..]);
            }
        }
    }
    assert!(parsed > 100);
}

#[test]
fn faulty_shapes_say_where_and_why() {
    let nested = "repeat(1) {\n".repeat(17) + "int(1, 2)" + &"\n}".repeat(17);
    let parentheses = format!("int({}1, 2)", "(".repeat(100_000));
    for (text, at, cause) in [
        (
            "len = int(1, 5)\nints(lenn, 1, 2)",
            21,
            "did you mean `len`",
        ),
        ("int(5, 1)", 4, "empty"),
        ("n = int(1, 1e18), int(1, n * n)", 25, "overflow"),
        ("int(1, 1e19)", 7, "overflow"),
        ("n = int(0, 5), int(0, 9 / n)", 22, "divide by zero"),
        ("n = int(1, 1e9)\nints(n, 1, 1e9)", 16, "2 GiB"),
        (
            "repeat(1e4) {\nn = int(1, 2e5)\nints(n, 1, 1e9)\n}",
            30,
            "2 GiB",
        ),
        ("intt(1, 2)", 0, "did you mean `int"),
        (&nested, 192, "16 deep"),
        (&parentheses, 21, "16 deep"),
    ] {
        let error = Shape::parse(text).unwrap_err();
        assert!(
            error.at == at && error.message.contains(cause),
            "{text:.60}: {error:?}"
        );
    }
}

#[test]
fn faulty_inputs_say_where_and_why() {
    for (text, input, message) in [
        (
            "n = int(1, 3)",
            " 4",
            "line 1, column 2: `n` is 4, above its maximum of 3",
        ),
        (
            "a = ints(2, 0, 9)",
            "1\n\n-1",
            "line 3, column 1: element 2 of `a` is -1, below its minimum of 0",
        ),
        ("ints(2, 0, 9)", "1\n", "the input ends before element 2"),
        ("int(0, 9)", "1 2", "column 3: `2` comes after the end"),
        ("int(0, 9)", "1.5", "not `1.5`"),
        ("ints(2, 0, 9, sorted)", "2 1", "not sorted"),
        ("permutation(2)", "1 1", "repeats 1"),
        (
            "string(2, \"a-c\")",
            "ad",
            "column 2: `d` is not in the alphabet",
        ),
        (
            "string(int(1, 2), \"a\")",
            "aaa",
            "3 characters, expected 1..2",
        ),
        (
            "tree(4)",
            "1 2\n2 3\n3 1",
            "line 3, column 3: edge 3, `3 1`, closes a cycle",
        ),
        ("graph(3, 2)", "1 2\n2 1", "repeats an earlier edge"),
        (
            "repeat(2, sum(n) <= 5) { n = int(1, 4) }",
            "3\n3",
            "`sum(n)` is at least 6",
        ),
    ] {
        let fault = parse(text).validate(&mut input.as_bytes()).unwrap_err();
        assert!(fault.message.contains(message), "{text}: {fault}");
    }
}
