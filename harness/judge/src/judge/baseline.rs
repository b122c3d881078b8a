//! What the tested provider does worse or otherwise than a baseline release, in the same case.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};
use tfconform_base::json::{Difference, FieldPath, Segment};
use tfconform_format::scenario::Check;

use super::{
    Ending, Failure,
    batch::{Assessment, Effect, Ruling, Sign, Symptom},
    fields::{self, Field, MergeKeys},
};

/// An object that a case has made, with the field managers that its provider wrote as.
#[derive(Debug, Clone)]
pub struct Made {
    pub object: Value,
    pub managers: BTreeSet<String>,
}

/// The fields that have differed between two runs of the baseline, such as a cluster IP, each with its object's kind.
#[derive(Default)]
pub struct Varying(HashSet<(String, FieldPath)>);

impl Varying {
    pub fn learn(&mut self, old: &Assessment, again: &Assessment) {
        self.0
            .extend(differences(&again.objects, &old.objects).map(|(it, field)| (it["kind"].to_string(), field.path)));
    }

    /// It explains another value, but not a field that has come or gone.
    fn explains(&self, object: &Value, field: Difference) -> bool {
        field.left.is_some() && field.right.is_some() && self.0.contains(&(object["kind"].to_string(), field.path))
    }
}

/// Whether the baseline's run of a case could change its ruling. An update that plainly passes has given the object of
/// a fresh create, and creates are compared.
pub fn is_needed(tested: &Assessment, is_creation: bool) -> bool {
    match tested.ruling {
        Ruling::Passed => {
            is_creation || tested.is_restless || tested.effect == Effect::Replaced || tested.remark.is_some()
        }
        Ruling::Unsupported(_) | Ruling::Broken(_) => false,
        _ => true,
    }
}

/// Whether the objects differ in a new way. Only a second run of the baseline can say if they differ every time.
pub fn is_needed_again(tested: &Assessment, old: &Assessment, varying: &Varying) -> bool {
    !matches!(against(tested, old, None).ruling, Ruling::Failed(_))
        && differences(&tested.objects, &old.objects).any(|(object, field)| !varying.explains(object, field))
}

/// Leaves as a failure only what is new since the baseline. What the baseline cannot run at all is new.
pub fn against(tested: &Assessment, old: &Assessment, again: Option<&Assessment>) -> Assessment {
    let only = |check, message: &str, sign| {
        Ruling::Failed(vec![Symptom { step: 0, check, message: message.to_owned(), sign, assertion: None }])
    };
    let is_new = |new: &&Symptom| !old.symptoms().iter().any(|old| explains(old, new));
    let mut new = Vec::from_iter(tested.symptoms().iter().filter(is_new).cloned());
    if let Some(again) = again.filter(|_| new.is_empty()) {
        new = changed_fields(tested, old, again);
    }
    let old_works = old.ruling == Ruling::Passed || old.symptoms().first().is_some_and(Symptom::is_mild);
    let ruling = match (&tested.ruling, &old.ruling) {
        (_, Ruling::Broken(cause)) => Ruling::Broken(format!("on the baseline: {cause}")),
        (Ruling::Refused(message), _) if old_works => only(Check::Succeeds, message, Sign::Refusal),
        _ if !new.is_empty() => Ruling::Failed(new),
        (Ruling::Failed(symptoms), _) => Ruling::FailedBefore(symptoms.clone()),
        (Ruling::Passed, Ruling::Passed) if (tested.effect, old.effect) == (Effect::Replaced, Effect::Changed) => {
            only(Check::InPlace, "it is replaced, but the baseline updates it in place", Sign::Replacement)
        }
        (Ruling::Passed, Ruling::Passed) if tested.is_restless && !old.is_restless => {
            only(Check::Expectation, "the plan is an update, but the baseline plans no change", Sign::Update)
        }
        (ruling, _) => ruling.clone(),
    };
    Assessment { ruling, ..tested.clone() }
}

/// A case that the baseline fails is no news, unless it now crashes, or fails a check that the baseline got through.
fn explains(old: &Symptom, new: &Symptom) -> bool {
    let crashes = |symptom: &Symptom| matches!(symptom.sign, Sign::Crash(_));
    if old.is_mild() {
        return (old.check, &old.sign) == (new.check, &new.sign);
    }
    old.step < new.step || (old.check <= new.check && (crashes(old) || !crashes(new)))
}

/// The failure of a case's own scenario, if it bears out what the batch showed.
pub fn confirmed(check: Check, tested: Ending, old: Option<&Ending>) -> Option<Failure> {
    let Ending::Failed(failure) = tested else { return None };
    let is_old =
        matches!(old, Some(Ending::Failed(old)) if (old.check, &old.message) == (failure.check, &failure.message));
    (failure.check == check && !is_old).then_some(failure)
}

/// Each field in which an object differs from the one of the same kind and name, with that other object. What only
/// controllers have written is left out.
pub(super) fn differences<'a>(left: &'a [Made], right: &'a [Made]) -> impl Iterator<Item = (&'a Value, Difference)> {
    let name = |made: &'a Made| (&made.object["kind"], &made.object["metadata"]["name"]);
    let pairs = left.iter().filter_map(move |one| Some([one, right.iter().find(|other| name(one) == name(other))?]));
    pairs.flat_map(|pair| {
        let keys = MergeKeys::of(pair.map(|made| &made.object));
        let [left, right] = pair.map(|made| keys.fields(&made.object));
        let is_foreign = |field: Option<&Field>, made: &Made| {
            let managers = field.and_then(|field| field.managers.as_deref()).unwrap_or_default();
            !managers.is_empty() && !managers.iter().any(|manager| made.managers.contains(manager))
        };
        let own = fields::differing(&left, &right).filter_map(|place| {
            let (left, right) = (left.get(place), right.get(place));
            let (path, value) = (right.or(left)?.path.clone(), |field: &Field| field.value.clone());
            let difference = Difference { path, left: left.map(value), right: right.map(value) };
            (!is_foreign(left, pair[0]) && !is_foreign(right, pair[1])).then_some((&pair[1].object, difference))
        });
        Vec::from_iter(own)
    })
}

/// The fields that both runs of the baseline agree on, and that the tested provider makes otherwise.
fn changed_fields(tested: &Assessment, old: &Assessment, again: &Assessment) -> Vec<Symptom> {
    let varying = Vec::from_iter(differences(&again.objects, &old.objects).map(|(object, field)| (object, field.path)));
    let symptom = |(object, field): (&Value, Difference)| {
        let shown = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), Value::to_string);
        let message =
            format!("{} is {}, but with the baseline it is {}", field.path, shown(&field.left), shown(&field.right));
        let assertion = Some(assertion(object, &field));
        let sign = Sign::Field { path: field.path, is_missing: field.left.is_none() };
        Symptom { step: 0, check: Check::Expectation, message, sign, assertion }
    };
    let all = differences(&tested.objects, &old.objects).filter(|_| !again.objects.is_empty());
    all.filter(|(object, field)| !varying.contains(&(object, field.path.clone()))).map(symptom).collect()
}

/// An `assert` that this field is as in `old`.
fn assertion(old: &Value, field: &Difference) -> Value {
    let mut object = json!({"apiVersion": old["apiVersion"], "kind": old["kind"], "name": old["metadata"]["name"]});
    if let Some(namespace) = old["metadata"].get("namespace") {
        object["namespace"] = namespace.clone();
    }
    match field.right {
        Some(_) => json!({"object": object, "has": part(old, &field.path.0)}),
        None => json!({"object": object, "lacks": [field.path.pointer()]}),
    }
}

/// What `has` needs to reach a place. It matches a list by its length, so each item stays.
fn part(value: &Value, path: &[Segment]) -> Value {
    match (value, path) {
        (Value::Object(map), [Segment::Key(key), rest @ ..]) => json!({key: part(&map[key], rest)}),
        (Value::Array(list), [Segment::Index(wanted), rest @ ..]) => {
            let item = |(index, item): (usize, &Value)| match item {
                Value::Object(_) if index != *wanted => json!({}),
                _ => part(item, if index == *wanted { rest } else { &[] }),
            };
            list.iter().enumerate().map(item).collect()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn failed(step: usize, check: Check, sign: Sign) -> Ruling {
        Ruling::Failed(vec![Symptom { step, check, message: String::new(), sign, assertion: None }])
    }

    fn at(step: usize, check: Check) -> Ruling {
        failed(step, check, Sign::Attribute(Vec::new()))
    }

    #[rstest]
    #[case::the_baseline_passes(at(0, Check::Live), Ruling::Passed, true)]
    #[case::a_new_type(at(0, Check::Succeeds), Ruling::Refused("no such type".into()), true)]
    #[case::the_baseline_cannot_run_it(at(2, Check::Live), Ruling::Unsupported(String::new()), true)]
    #[case::a_new_refusal(Ruling::Refused(String::new()), Ruling::Passed, true)]
    #[case::both_refuse(Ruling::Refused(String::new()), Ruling::Refused(String::new()), false)]
    #[case::both_fail(at(2, Check::Live), at(2, Check::Live), false)]
    #[case::worse(at(2, Check::Succeeds), at(2, Check::Converges), true)]
    #[case::better(at(2, Check::Converges), at(2, Check::Succeeds), false)]
    #[case::the_baseline_failed_earlier(at(2, Check::Succeeds), at(0, Check::Converges), false)]
    #[case::a_new_crash(failed(0, Check::Succeeds, Sign::Crash(None)), at(0, Check::Succeeds), true)]
    #[case::a_mild_fault_hides_nothing(at(2, Check::Live), at(0, Check::Secrets), true)]
    fn only_what_is_new_fails(#[case] tested: Ruling, #[case] old: Ruling, #[case] fails: bool) {
        let ruling = against(&Assessment::of(tested), &Assessment::of(old), None).ruling;
        assert_eq!(matches!(ruling, Ruling::Failed(_)), fails, "{ruling:?}");
    }

    #[rstest]
    #[case(false, true)]
    #[case(true, false)]
    fn an_update_with_no_cause_fails_if_it_is_new(#[case] was_restless: bool, #[case] fails: bool) {
        let [tested, old] = [true, was_restless].map(|is_restless| Assessment { is_restless, ..Assessment::default() });
        assert!(is_needed(&tested, false));
        assert_eq!(matches!(against(&tested, &old, None).ruling, Ruling::Failed(_)), fails);
    }

    #[test]
    fn only_what_the_baseline_repeats_is_asserted() {
        let service = |ip: &str, second: Value| {
            let object =
                json!({"kind": "Service", "metadata": {"name": "a"}, "ip": ip, "ports": [{"port": 1}, second]});
            Assessment { objects: vec![Made { object, managers: BTreeSet::new() }], ..Assessment::default() }
        };
        let (old, again) = (service("1", json!({"port": 2})), service("2", json!({"port": 2})));
        assert_eq!(against(&service("3", json!({"port": 2})), &old, Some(&again)).ruling, Ruling::Passed);

        let mut varying = Varying::default();
        assert!(is_needed_again(&service("3", json!({"port": 2})), &old, &varying));
        varying.learn(&old, &again);
        assert!(!is_needed_again(&service("3", json!({"port": 2})), &old, &varying));
        assert!(is_needed_again(&service("3", json!({"port": 3})), &old, &varying));

        let judged = against(&service("3", json!({"port": 3, "name": "b"})), &old, Some(&again));
        let assertions = Vec::from_iter(judged.symptoms().iter().filter_map(|symptom| symptom.assertion.as_ref()));
        assert!(assertions.iter().any(|it| it["has"] == json!({"ports": [{}, {"port": 2}]})), "{assertions:?}");
        assert!(assertions.iter().any(|it| it["lacks"] == json!(["/ports/1/name"])), "{assertions:?}");
    }
}
