//! Scored packages, in each version of the format.

use super::{CURRENT, package, submit};
use crate::scores::groups;
use crate::support::*;

const DRAFT: &str = "problem_format_version: 2023-07-draft\n";

/// A submission must print its input, which is the number in the case's name.
fn scored(metadata: &str, settings: &[(&str, &str)]) -> Folder {
    let cases = [
        ("sample/0", "0", "0"),
        ("secret/a/1", "1", "1"),
        ("secret/a/2", "2", "2"),
        ("secret/b/3", "3", "3"),
        ("secret/b/4", "4", "4"),
        ("secret/b/5", "5", "5"),
    ];
    let folder = package(&format!("type: scoring\n{metadata}"), &cases);
    let is_current = metadata.contains("2025");
    let file = if is_current { "test_group" } else { "testdata" };
    for (group, text) in settings {
        folder.write(&format!("pack/data/{group}/{file}.yaml"), text);
    }
    folder
}

fn wrong_on(inputs: &str) -> String {
    format!("n=$(cat); case $n in {inputs}) echo no;; *) echo $n;; esac")
}

/// The score of a submission that is wrong on these inputs.
fn score_of(folder: &Folder, inputs: &str) -> f64 {
    folder.script("mine", &wrong_on(inputs));
    let outcome = folder.judge("mine --problem pack --json -");
    assert_ne!(outcome.code, 2, "{}", outcome.text);
    outcome.json()["solutions"][0]["score"].as_f64().unwrap()
}

/// It accepts, and runs `body` with the input in `$n` and its feedback folder in `$3`.
fn with_validator(folder: &Folder, body: &str) {
    let script = format!("n=$(cat $1); {body}; exit 42");
    folder.write("pack/output_validators/v.sh", script);
}

const SUBTASKS: [(&str, &str); 5] = [
    (
        ".",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    ),
    ("sample", "accept_score: 0\ngrader_flags: first_error"),
    ("secret", "grader_flags: first_error accept_if_any_accepted"),
    (
        "secret/a",
        "on_reject: break\naccept_score: 40\ngrader_flags: min",
    ),
    (
        "secret/b",
        "on_reject: break\naccept_score: 60\ngrader_flags: min",
    ),
];

#[test]
fn legacy_folders_give_the_verdict_of_the_whole() {
    let folder = scored("", &SUBTASKS);
    let graded = format!("# @EXPECTED_GRADES@ AC AC\n{}", wrong_on("0|3"));
    submit(
        &folder,
        &[
            ("accepted/all.sh", "cat"),
            ("partially_accepted/first.sh", &graded),
            ("partially_accepted/full.sh", "cat"),
            ("wrong_answer/none.sh", &wrong_on("2|4")),
        ],
    );
    let outcome = folder.judge("pack --json -").exits(0);
    let report = outcome.json();
    let first = solution(&report, "first.sh");
    assert_eq!(groups(first), "sample WA 0, secret/a AC 40, secret/b WA 0");
    assert_eq!(column(first, "verdict"), "WA AC AC WA SKIP SKIP");
    assert_eq!(first["groups"][2]["max_score"], 60);
    outcome
        .says("full.sh: it gets full marks")
        .says("it gets WA on `secret/b`, but it should get AC");

    submit(
        &folder,
        &[
            ("wrong_answer/none.sh", &wrong_on("4")),
            ("partially_accepted/full.sh", &wrong_on("*")),
            ("accepted/all.sh", &wrong_on("5")),
        ],
    );
    folder
        .judge("pack")
        .exits(1)
        .says("3 of 4 solutions did not");
}

#[test]
fn the_default_grader_follows_its_flags() {
    for (root, wrong, score) in [
        ("", "9", 6.0),
        ("", "2", 2.0),
        ("on_reject: continue", "2", 5.0),
        ("on_reject: continue\nreject_score: -2", "2", 3.0),
        ("on_reject: continue\ngrader_flags: max avg", "3", 0.916666),
        ("grader_flags: always_accept", "1", 4.0),
        ("grader_flags: ignore_sample", "9", 5.0),
        ("grader_flags: ignore_sample\nreject_score: 7", "0", 7.0),
    ] {
        let found = score_of(&scored("", &[(".", root)]), wrong);
        assert!((found - score).abs() < 1.5e-6, "{root}: {found}");
    }
    let older = "grading: {accept_score: 10, on_reject: grade}";
    assert_eq!(score_of(&scored(older, &SUBTASKS), "3"), 10.0);
}

#[test]
fn scored_cases_run_in_the_order_of_problemtools() {
    let folder = package(
        "type: scoring",
        &[("secret/a", "1", "1"), ("secret/a-b", "2", "2")],
    );
    assert_eq!(score_of(&folder, "1"), 1.0);
}

#[test]
fn on_some_of_the_cases_an_accepted_submission_must_pass_each() {
    let folder = scored(
        "",
        &[(
            ".",
            "on_reject: continue\ngrader_flags: max accept_if_any_accepted",
        )],
    );
    submit(&folder, &[("accepted/a.sh", &wrong_on("3"))]);
    folder.judge("pack").exits(0);
    folder.judge("pack --case secret/b/3").exits(1);
}

#[test]
fn a_score_outside_its_range_is_an_error() {
    let folder = scored("", &[("secret/b", "range: 0 2")]);
    submit(&folder, &[("accepted/a.sh", "cat")]);
    folder
        .judge("pack")
        .exits(2)
        .says("it scores 3 on `secret/b`, where the package allows 0 to 2");
}

#[test]
fn a_legacy_validator_gives_scores_and_less_may_be_better() {
    let metadata = "validation: custom score\ngrading: {objective: min}";
    let folder = scored(metadata, &[]);
    submit(&folder, &[("accepted/a.sh", "cat")]);
    with_validator(&folder, r"printf '%s.5\r\n' $n > $3/score.txt");
    folder
        .judge("pack --json old.json")
        .exits(0)
        .says("score 18, where less is better");
    with_validator(&folder, "echo 4 > $3/score.txt");
    folder
        .judge("pack --baseline old.json")
        .exits(1)
        .says("scores 24; it scored 18");

    for (body, cause) in [
        ("true", "gives no score"),
        ("echo nan > $3/score.txt", "should hold one number"),
        (
            "echo 1 > $3/score.txt; exit 43",
            "rejects the output, but gives it a score",
        ),
    ] {
        with_validator(&folder, body);
        folder.judge("pack").exits(2).says("JE").says(cause);
    }
    folder.write("pack/problem.yaml", "type: scoring\nvalidation: custom");
    with_validator(&folder, "echo 1 > $3/score.txt");
    folder.judge("pack").exits(2).says("does not declare");
}

#[test]
fn a_custom_grader_scores_its_groups_also_in_shards() {
    let settings = [(
        "secret/b",
        "grading: custom\ngrader_flags: 100\non_reject: continue",
    )];
    let folder = scored("", &settings);
    submit(&folder, &[("partially_accepted/a.sh", &wrong_on("4"))]);
    folder.judge("pack").exits(2).says("exactly one program");

    folder.write("pack/graders/g.sh", "echo AC $(($(grep -c 'AC 1') * $1))");
    assert_eq!(folder.report("pack", 0)["solutions"][0]["score"], 203);
    for part in 1..=2 {
        folder
            .judge(&format!("pack --shard {part}/2 --json {part}.json"))
            .exits(0);
    }
    assert_eq!(
        folder.report("merge 1.json 2.json", 0)["solutions"][0]["score"],
        203
    );

    folder.write("pack/graders/g.sh", "echo fine");
    folder
        .judge("pack")
        .exits(2)
        .says("g.sh: the grader should print");
}

#[test]
fn the_draft_shares_out_points_and_takes_a_score_as_a_factor() {
    let settings = [
        ("secret/a", "scoring: {score: 40}"),
        (
            "secret/b",
            "scoring: {aggregation: sum, require-pass: secret/a/1}",
        ),
    ];
    // The keys decide, whatever the version.
    for version in [DRAFT, CURRENT] {
        let folder = scored(version, &settings);
        let scores = ["0", "2", "1", "4"].map(|wrong| score_of(&folder, wrong));
        assert_eq!(scores, [100.0, 60.0, 0.0, 80.0]);
    }
    let folder = scored(DRAFT, &settings);
    with_validator(&folder, "[ $n = 5 ] && echo 0.25 > $3/score.txt");
    assert_eq!(score_of(&folder, "9"), 85.0);
}

#[test]
fn the_current_format_has_absolute_scores_multipliers_and_expected_scores() {
    let settings = [
        ("secret/a", "max_score: 40\nrequire_pass: sample"),
        ("secret/b", "max_score: 60\nscore_aggregation: sum"),
    ];
    let folder = scored(CURRENT, &settings);
    assert_eq!(
        ["0", "3"].map(|wrong| score_of(&folder, wrong)),
        [60.0, 80.0]
    );

    let scores =
        "case $n in 0|3) echo 2 > $3/score.txt;; 4) echo .5 > $3/score_multiplier.txt;; esac";
    with_validator(&folder, scores);
    let rules = |rules: &str| {
        submit(
            &folder,
            &[("some/a.sh", "cat"), ("submissions.yaml", rules)],
        )
    };
    rules("some/a.sh: {score: [70, 75], secret/b: {score: 32}}");
    folder
        .judge("pack")
        .exits(0)
        .says("score 72 of 100")
        .omits("warning");
    rules("some/a.sh: {secret/b: {score: 60}}");
    folder
        .judge("pack")
        .exits(1)
        .says("scores 32 on `secret/b`, but it should score 60");

    for (body, cause) in [
        ("[ $n = 1 ] && echo 1 > $3/score.txt", "all or nothing"),
        ("[ $n = 3 ] && echo 21 > $3/score.txt", "worth from 0 to 20"),
        (
            "[ $n = 3 ] && echo 2 > $3/score_multiplier.txt",
            "lies from 0 to 1",
        ),
        (
            "echo 1 | tee $3/score.txt > $3/score_multiplier.txt",
            "wrote both",
        ),
    ] {
        with_validator(&folder, body);
        folder.judge("pack").exits(2).says(cause);
    }
}

#[test]
fn a_rule_that_cannot_be_followed_is_refused_by_name() {
    for (version, first, second, cause) in [
        (CURRENT, "max_score: 40", "{}", "needs a bound"),
        (
            CURRENT,
            "max_score: 40",
            "max_score: 70",
            "worth 110 together",
        ),
        (
            CURRENT,
            "max_score: 40",
            "{max_score: 60, score_aggregation: avg}",
            "pass-fail, sum or min",
        ),
        (
            CURRENT,
            "{max_score: 40, require_pass: secret/b}",
            "max_score: 60",
            "no group before it",
        ),
        (
            CURRENT,
            "scoring: {score: 40}",
            "range: 0 60",
            "mixes the scoring keys",
        ),
        (DRAFT, "scoring: {score: 101}", "", "worth 101 together"),
        (DRAFT, "scoring: {scores: 1}", "", "did you mean `score`?"),
        (
            "",
            "accept_score: many",
            "",
            "line 1, column 1: `accept_score` should be a number",
        ),
        ("", "on_reject: stop", "", "break or continue"),
    ] {
        let folder = scored(version, &[("secret/a", first), ("secret/b", second)]);
        folder.judge("list pack").exits(2).says(cause);
    }
}

#[test]
fn the_runs_that_derive_the_time_limit_are_not_made_again() {
    let folder = package(
        "",
        &[("secret/1", "1\n", "1\n"), ("secret/2", "2\n", "2\n")],
    );
    let log = folder.outside("log");
    submit(
        &folder,
        &[("accepted/a.sh", &format!("tee -a {}", log.display()))],
    );
    folder.remove("pack/.timelimit");
    folder.judge("pack --sandbox off").exits(0).says("2/2");
    assert_eq!(std::fs::read_to_string(log).unwrap().lines().count(), 2);
}

#[test]
fn a_submission_that_is_only_just_too_slow_earns_a_warning() {
    needs!("gcc");
    let folder = package("limits: {time_safety_margin: 3}", &[("secret/1", "", "")]);
    folder
        .write("pack/.timelimit", "0.1")
        .c(
            "pack/submissions/time_limit_exceeded/near.c",
            "",
            "burn(0.17)",
        )
        .c("pack/submissions/time_limit_exceeded/far.c", "", "burn(2)");
    folder
        .judge("pack")
        .exits(0)
        .says("near.c: its slowest case takes")
        .says("within the safety margin of 3 × the limit of 100 ms")
        .omits("far.c: its");
}
