//! Points and groups.

use super::*;

/// What a solution scores if it fails just the test `failed`.
fn score_without(package: &Polygon, failed: u32) -> f64 {
    let code = format!("read n; [ $n = {failed} ] && echo 0 || echo $((2 * n))");
    package.folder.script("mine.sh", &code);
    let report = package.judge("mine.sh --problem pack --json -").json();
    solution(&report, "mine.sh")["score"].as_f64().unwrap()
}

#[test]
fn groups_score_by_their_policies_and_dependencies() {
    let package = Polygon::full(&[
        "points='1.5'",
        "group='a' points='4'",
        "group='a' points='8'",
        "group='b' points='20'",
        "group='b' points='0'",
        "group='c' points='40'",
    ]);
    let needs = |name: &str| format!("<dependencies><dependency group='{name}'/></dependencies>");
    package.add(
        "groups",
        &format!(
            "<group name='a' points-policy='each-test'/>\
            <group name='b' points='20' points-policy='complete-group'>{}</group>\
            <group name='c' points-policy='each-test'>{}</group>",
            needs("a"),
            needs("b")
        ),
    );
    let scores = [0, 1, 2, 5, 6].map(|failed| score_without(&package, failed));
    assert_eq!(scores, [73.5, 72.0, 9.5, 13.5, 33.5]);
}

#[test]
fn a_checker_gives_points_or_percentages() {
    let package = Polygon::full(&["points='50'"]);
    package.write("files/check.sh", "echo points 10 >&2; exit 7");
    assert_eq!(score_without(&package, 0), 10.0);
    package.judge("mine.sh --problem pack").exits(1);
    package.judge("pack").exits(0).says("full marks are 50");
    package.replace(
        "<judging",
        "<judging treat-points-from-checker-as-percent='true'",
    );
    assert_eq!(score_without(&package, 0), 5.0);
}

#[test]
fn without_points_a_problem_is_pass_fail() {
    let package = Polygon::full(&["group='a' points='0.0'"]);
    package.add("groups", "<group name='a' points-policy='complete-group'/>");
    let report = package.folder.report("pack", 0);
    assert!(solution(&report, "main.sh")["score"].is_null());
}
