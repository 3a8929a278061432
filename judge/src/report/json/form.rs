//! The fields of the JSON report. `docs/reports.md` says what they mean.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::model::{BoundSide, Evidence, Expectation, Points, Replay, Scoring, Verdict};

#[derive(Serialize, Deserialize)]
pub struct JsonReport {
    pub schema: u32,
    pub ok: bool,
    #[serde(default)]
    pub interrupted: bool,
    #[serde(default)]
    pub partial: bool,
    pub errors: Vec<JsonDiagnostic>,
    #[serde(default)]
    pub warnings: Vec<JsonDiagnostic>,
    #[serde(default)]
    pub skipped: Vec<JsonDiagnostic>,
    #[serde(default)]
    pub modules: Vec<JsonModule>,
    #[serde(default)]
    pub problems: Vec<JsonProblem>,
    pub solutions: Vec<JsonSolution>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<JsonShard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<JsonChanges>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonDiagnostic {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct JsonModule {
    pub problem: String,
    pub path: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JsonProblem {
    pub id: String,
    pub title: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<JsonInputs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Arc<Scoring>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreached: Option<Vec<JsonUnreached>>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonUnreached {
    pub name: String,
    pub side: BoundSide,
    pub bound: Option<Number>,
    pub nearest: Option<Number>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonInputs {
    pub run: u64,
    pub different: u64,
    pub ruled_out: u64,
    pub checked: Option<JsonInputGroup>,
    pub only_run: Option<JsonInputGroup>,
    pub full_size: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonInputGroup {
    pub inputs: u64,
    pub largest: BTreeMap<String, i64>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonSolution {
    pub problem: String,
    pub solution: String,
    pub verdict: Verdict,
    pub expected: String,
    pub ok: bool,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub compile_warnings: String,
    #[serde(default)]
    pub expectation: Expectation,
    #[serde(default)]
    pub skips_nothing: bool,
    #[serde(default)]
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Vec<JsonCase>>,
    #[serde(flatten)]
    pub search: Option<JsonSearch>,
    #[serde(flatten)]
    pub score: Option<JsonScore>,
    /// Neither a baseline nor a merge has a use for it.
    #[serde(flatten, skip_deserializing)]
    pub audit: Option<JsonAudit>,
}

#[derive(Serialize)]
pub struct JsonAudit {
    pub mutated_file: String,
    pub mutants_run: u64,
    pub mutants_caught: u64,
    pub mutants_slow: u64,
    pub mutants_dropped: u64,
    pub mutants_untried: u64,
    pub gaps: Vec<JsonGap>,
    pub survivors: Vec<JsonChangedLine>,
    pub survivors_inputs: u64,
    pub survivors_harmless: bool,
}

#[derive(Serialize)]
pub struct JsonChangedLine {
    pub line: u64,
    pub change: String,
    pub original: String,
    pub mutated: String,
}

#[derive(Serialize)]
pub struct JsonGap {
    #[serde(flatten)]
    pub change: JsonChangedLine,
    pub input: String,
    pub verdict: Verdict,
    pub message: String,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonScore {
    pub score: Option<Points>,
    pub max_score: Option<Points>,
    /// The verdict that the rules of the groups give to the whole.
    pub groups_verdict: Option<Verdict>,
    pub groups: Vec<JsonGroup>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_score: Option<Points>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonGroup {
    pub group: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmet_requirement: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonCase {
    pub case: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    #[serde(default)]
    pub message: String,
    /// Left out where the solution's expectation names no message, and by release 0.1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub messages_found: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<JsonDetail>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JsonDetail {
    pub input: String,
    pub output: String,
    pub answer: String,
    pub evidence: String,
    pub stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// These two let `judge merge` lay a failure out as the run itself did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence_items: Vec<Evidence>,
    pub is_whole: bool,
}

#[derive(Serialize, Deserialize)]
pub struct JsonSearch {
    pub inputs_run: u64,
    pub counterexample: Option<JsonCounterexample>,
    #[serde(default)]
    pub slowest: Option<JsonSlowest>,
    #[serde(default)]
    pub memory_kib: u64,
}

#[derive(Serialize, Deserialize)]
pub struct JsonCounterexample {
    pub input: String,
    pub verdict: Verdict,
    pub message: String,
    #[serde(default)]
    pub position: u64,
    #[serde(default)]
    pub detail: JsonDetail,
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonSlowest {
    pub input: String,
    pub cpu_ms: f64,
}

#[derive(Serialize, Deserialize)]
pub struct JsonShard {
    pub part: u64,
    pub of: u64,
    pub inputs: String,
    pub first_parts: Vec<u64>,
    #[serde(default)]
    pub scope: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JsonChanges {
    pub newly_failing: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub gone: Vec<String>,
    pub slower: Vec<String>,
    pub worse: Vec<String>,
}
