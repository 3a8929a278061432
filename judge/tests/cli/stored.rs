//! What users stored with a release opens whole in every later one. Each folder under
//! `tests/stored/` is a project with the reports that its release wrote for it, and never changes.

use serde_json::Value;

use crate::support::*;

fn releases() -> impl Iterator<Item = Folder> {
    let releases = std::fs::read_dir(format!("{REPOSITORY}/judge/tests/stored")).unwrap();
    releases.map(|release| {
        let folder = Folder::new();
        folder
            .shell(&format!(
                "cp -R '{}/.' .",
                release.unwrap().path().display()
            ))
            .exits(0);
        folder
    })
}

/// Fields may be added, and figures and wording may change.
#[track_caller]
fn assert_keeps(now: &Value, stored: &Value, key: &str) {
    match stored {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            assert_keeps(
                now.get(key)
                    .unwrap_or_else(|| panic!("no {key} in {now:#}")),
                field,
                key,
            )
        }),
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{key}");
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| assert_keeps(&now[at], item, key));
        }
        _ if ["cpu_ms", "wall_ms", "memory_kib", "message", "evidence"].contains(&key) => {
            assert_eq!(
                std::mem::discriminant(now),
                std::mem::discriminant(stored),
                "{key}"
            )
        }
        _ => assert_eq!(now, stored, "{key}"),
    }
}

#[test]
fn a_stored_project_and_its_stored_shards_give_the_stored_report() {
    for folder in releases() {
        let stored = serde_json::from_str(&folder.read("reports/run.json")).unwrap();
        assert_keeps(&folder.report("", 1), &stored, "");
        assert_keeps(
            &folder.report("merge reports/run-1.json reports/run-2.json", 1),
            &stored,
            "",
        );
        folder
            .judge("--baseline reports/run.json")
            .exits(1)
            .says("since the baseline: no change");
    }
}

#[test]
fn a_stored_proof_merges_to_what_a_new_one_finds() {
    for folder in releases() {
        let merged = folder.report("merge reports/prove-1.json reports/prove-2.json", 1);
        let proved = folder.report("prove echo copy.sh wrong_answer/ones.sh", 1);
        for report in [&merged, &proved] {
            assert_eq!(solution(report, "copy.sh")["inputs_run"], 9);
            assert_eq!(
                solution(report, "ones.sh")["counterexample"]["input"],
                "1\n1 0\n"
            );
        }
    }
}
