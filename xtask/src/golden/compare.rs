//! Judging a target's answers.

use serde_json::{Map, Value};
use wallwalk_core::op::Answer;

use super::case::{Case, Step};

/// How near two numbers must be.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Exact,
    /// Less than half of one of the rules' units apart.
    Units,
}

/// Tells each answer that is not as the case expects. An error that it does not expect is one.
pub fn misses(case: &Case, answers: &[Value]) -> Vec<String> {
    let pairs = case.steps.iter().zip(answers).filter(|(step, answer)| !holds(&step.expect, answer));
    let told = pairs.map(|(step, answer)| tell(step, "expected", &step.expect.clone().into(), answer));
    told.chain(miscount(case, answers)).collect()
}

/// Tells each answer that is not the one from `source`.
pub fn differences(
    case: &Case,
    source: &str,
    wanted: &[Value],
    got: &[Value],
    near: Precision,
) -> Vec<String> {
    if wanted.len() != case.steps.len() {
        return vec![format!("there are {} {source} answers for {} ops", wanted.len(), case.steps.len())];
    }
    let pairs = case.steps.iter().zip(wanted.iter().zip(got));
    let told = pairs
        .filter(|(_, (wanted, got))| !same("", wanted, got, near))
        .map(|(step, (wanted, got))| tell(step, source, wanted, got));
    miscount(case, got).into_iter().chain(told).collect()
}

fn miscount(case: &Case, answers: &[Value]) -> Option<String> {
    let (ops, lines) = (case.steps.len(), answers.len());
    let next = case.steps.get(lines).map(|step| format!("; none for {}: {}", step.place, step.op));
    (ops != lines).then(|| format!("{lines} answers for {ops} ops{}", next.unwrap_or_default()))
}

fn tell(step: &Step, source: &str, wanted: &Value, got: &Value) -> String {
    format!("{}: {:.400}\n  {source:>8}: {wanted}\n       got: {got}", step.place, step.op.to_string())
}

fn holds(expect: &Map<String, Value>, answer: &Value) -> bool {
    let misses = serde_json::from_value(answer.clone()).map(|answer: Answer| answer.misses(expect));
    expect.contains_key("error") == answer.get("error").is_some()
        && misses.is_ok_and(|misses| misses.is_empty())
}

/// Numbers are compared by value, because GDScript and JavaScript do not keep 1 and 1.0 apart.
pub fn same(key: &str, wanted: &Value, got: &Value, near: Precision) -> bool {
    match (wanted, got) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= slack(key, near))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(key, a, b, near))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(key, a, b, near)))
        }
        _ => wanted == got,
    }
}

fn slack(key: &str, near: Precision) -> f64 {
    match (near, key) {
        (Precision::Exact, _) => 0.0,
        (Precision::Units, "stability" | "cost") => 0.5 / 1000.0,
        (Precision::Units, _) => 0.5 / 256.0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_narrow_float_passes_only_where_allowed_and_one_unit_never_does() {
        let height = json!([700.0 / 255.0]);
        let narrowed = json!([f64::from(700.0_f32 / 255.0)]);
        assert!(same("to", &height, &narrowed, Precision::Units));
        assert!(!same("to", &height, &narrowed, Precision::Exact));
        assert!(!same("to", &height, &json!([701.0 / 255.0]), Precision::Units));
        assert!(same("hp", &json!(1), &json!(1.0), Precision::Exact));
        assert!(!same("", &json!({"ok": true}), &json!({"ok": true, "why": "x"}), Precision::Units));
    }

    #[test]
    fn an_error_holds_only_where_part_of_it_is_expected() {
        let holds = |expect: Value, answer| holds(expect.as_object().unwrap(), &answer);
        assert!(holds(json!({"error": "range"}), json!({"error": "out of range"})));
        assert!(!holds(json!({"error": "NaN"}), json!({"error": "out of range"})));
        assert!(!holds(json!({"error": "range"}), json!({"ok": true})));
        assert!(!holds(json!({}), json!({"error": "out of range"})));
        assert!(!holds(json!({"to": null}), json!({"ok": true})));
    }
}
