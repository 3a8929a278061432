use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::model::{CaseResult, Verdict};
use crate::seeded::seeded;

const GROUPS: usize = 4;
const CASES: usize = 3;

fn group(number: usize) -> impl Strategy<Value = Group> {
    let aggregation = prop::sample::select(vec![
        Aggregation::Sum,
        Aggregation::Min,
        Aggregation::Max,
        Aggregation::Average,
        Aggregation::AllOrNothing(Points(7.0)),
    ]);
    let required = prop::collection::vec(0..GROUPS, 0..2);
    (aggregation, any::<[bool; 2]>(), required).prop_map(move |(aggregation, flags, required)| {
        let case = |case| Member::case(format!("{number}/{case}").into(), Some(Points(10.0 / 3.0)));
        Group {
            stops_at_failure: flags[0],
            accepts_if_any: flags[1],
            requires: required.iter().map(usize::to_string).collect(),
            ..Group::new(
                number.to_string(),
                aggregation,
                (0..CASES).map(case).collect(),
            )
        }
    })
}

fn scoring() -> impl Strategy<Value = Arc<Scoring>> {
    (Vec::from_iter((0..GROUPS).map(group)), any::<bool>()).prop_map(|(groups, stops)| {
        let members = groups.into_iter().map(Member::Group).collect();
        let mut top = Group::new("", Aggregation::Sum, members);
        // No format has both.
        top.stops_at_failure = stops && top.subgroups().all(|one| one.requires.is_empty());
        Arc::new(Scoring::new(top, AwardRules::Refused))
    })
}

fn results() -> impl Strategy<Value = Vec<CaseResult>> {
    prop::collection::vec(prop::bool::weighted(0.8), GROUPS * CASES).prop_map(|passes| {
        let result = |(index, passes): (usize, bool)| {
            let name = format!("{}/{}", index / CASES, index % CASES);
            let mut result = CaseResult::skipped(name.into());
            result.judgement.verdict = if passes { Verdict::Ac } else { Verdict::Wa };
            result
        };
        passes.into_iter().enumerate().map(result).collect()
    })
}

fn points(scoring: &Arc<Scoring>, results: &[CaseResult]) -> Option<Points> {
    Score::of_cases(scoring, results, &mut |_, _| None).points()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn skipping_lost_cases_never_changes_a_score(scoring in scoring(), all in results()) {
        let mut lost = LostGroups::new(&scoring);
        let mut needed = Vec::new();
        for result in &all {
            if lost.counts(&result.name) {
                lost.record(result);
                needed.push(result.clone());
            }
        }
        prop_assert!(points(&scoring, &all).is_some());
        prop_assert_eq!(points(&scoring, &needed), points(&scoring, &all));
    }

    #[test]
    fn a_score_from_some_cases_is_right_or_unknown(
        scoring in scoring(), all in results(), missing in 0..GROUPS * CASES
    ) {
        let mut some = all.clone();
        some.remove(missing);
        prop_assert!(points(&scoring, &some).is_none_or(|own| Some(own) == points(&scoring, &all)));
    }
}

#[test]
fn thirds_add_up_to_the_whole() {
    let sum = Points(100.0 / 3.0 + 100.0 / 3.0 + 100.0 / 3.0 + 1e-12);
    assert!(ScoreRange::exactly(Points(100.0)).holds(sum));
    assert_eq!(sum.to_string(), "100");
    assert_eq!(Points(-1e-9).to_string(), "0");
    assert!(
        ["nan", "inf", "1e16", ""]
            .iter()
            .all(|text| text.parse::<Points>().is_err())
    );
}
