//! What a failure means for the provider's users, worked out from its check and from what the judge found.

use regex::regex;
use serde::Serialize;
use serde_json::{Value, json};
use tfconform_format::scenario::{Check, Step};

/// The worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    Silent,
    Replaces,
    Leaks,
    NeverSettles,
    Crashes,
    Error,
}

impl Harm {
    pub const ALL: [Self; 6] =
        [Self::Silent, Self::Replaces, Self::Leaks, Self::NeverSettles, Self::Crashes, Self::Error];

    pub fn described(self) -> Value {
        let title = match self {
            Self::Silent => "Loses or changes data in silence",
            Self::Replaces => "Replaces an object",
            Self::Leaks => "Leaks a secret",
            Self::NeverSettles => "Never settles",
            Self::Crashes => "Crashes",
            Self::Error => "Gives an error",
        };
        json!({"name": self, "title": title})
    }
}

/// The worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Erases,
    Omits,
    WrongValue,
    IgnoresChange,
    KeepsRemoved,
    KeepsDrift,
    Survives,
    EndsEarly,
    ForgetsObject,
    WrongState,
    WrongPlan,
    Replaces,
    Leaks,
    NeverSettles,
    NeedlessChange,
    Crashes,
    Error,
}

/// One failure, as far as it is stored.
pub struct Facts<'a> {
    pub check: Check,
    pub evidence: &'a [String],
    /// The scenario's steps, up to the one that fails. The final destroy is not among them.
    pub steps: &'a [Step],
    /// The field that the failure is about.
    pub field: Option<&'a str>,
    /// The transcript before its failure, and the judge's first line about it. Both are empty if none is stored.
    pub before: &'a str,
    pub finding: &'a str,
}

impl Effect {
    pub fn of(facts: &Facts) -> Self {
        let says = |words: &str| facts.finding.contains(words);
        match (facts.check, facts.steps.last()) {
            (Check::Succeeds, _) if facts.evidence.iter().any(|text| text.starts_with("panic")) => Self::Crashes,
            (Check::Succeeds, _) => Self::Error,
            (Check::InPlace, _) => Self::Replaces,
            (Check::Converges, _) => Self::NeverSettles,
            (Check::Secrets, _) => Self::Leaks,
            (Check::Destroys, _) => Self::Survives,
            (Check::Waits, _) => Self::EndsEarly,
            (Check::Reads, _) => Self::WrongState,
            (Check::Clears, _) => Self::KeepsRemoved,
            (Check::Repairs, _) => Self::KeepsDrift,
            (Check::Expectation, Some(Step::Assert(assert))) if assert.object.is_none() => Self::WrongState,
            (Check::Expectation, Some(Step::Assert(_))) => Self::of_field(facts),
            (Check::Expectation, _) if says("the plan is replace") || says("the plan is delete") => Self::Replaces,
            (Check::Expectation, _) if says("the plan is create") => Self::ForgetsObject,
            (Check::Expectation, _) if says("expected no-op") => Self::NeedlessChange,
            (Check::Expectation, _) => Self::WrongPlan,
            _ => Self::of_field(facts),
        }
    }

    fn of_field(Facts { steps, field, before, finding, .. }: &Facts) -> Self {
        // A field's value after an apply, and before it.
        let values = regex!(r" is (.*), but a fresh create .*; before this apply it was (.*)$");
        match values.captures(finding).map(|values| values.extract().1) {
            Some([now, was]) if now == was => return Self::IgnoresChange,
            Some(["absent", _]) => return Self::Erases,
            _ => {}
        }
        if !finding.contains(" is missing") && !finding.contains(" is absent") {
            return Self::WrongValue;
        }
        // It was there if an apply before the last one planned it, and nobody else has touched the object since.
        let earlier = before.rsplit_once(". apply").map_or("", |(earlier, _)| earlier);
        let was_planned = field.is_some_and(|field| earlier.contains(&format!("{field} = ")));
        if was_planned && !steps.iter().any(|step| matches!(step, Step::Patch(_))) { Self::Erases } else { Self::Omits }
    }

    pub fn harm(self) -> Harm {
        match self {
            Self::Replaces => Harm::Replaces,
            Self::Leaks => Harm::Leaks,
            Self::NeverSettles | Self::NeedlessChange => Harm::NeverSettles,
            Self::Crashes => Harm::Crashes,
            Self::Error => Harm::Error,
            _ => Harm::Silent,
        }
    }

    /// `subject` is the kind of object or the resource type. `error` is what identifies an error or a crash.
    pub fn headline(self, subject: &str, field: Option<&str>, error: &str) -> String {
        let (place, about) = (field.unwrap_or("a field"), field.map(|field| format!(" ({field})")).unwrap_or_default());
        match self {
            Self::Erases => format!("An apply erases {place} from the {subject}, and reports success"),
            Self::Omits => format!("The {subject} is left without {place}, and the apply reports success"),
            Self::WrongValue => {
                format!("The {subject} gets a wrong {}, and the apply reports success", field.unwrap_or("value"))
            }
            Self::IgnoresChange => {
                format!("A change to {place} never reaches the {subject}, and the apply reports success")
            }
            Self::KeepsRemoved => format!("The {subject} keeps {place} after you remove it from the configuration"),
            Self::KeepsDrift => format!("A change from outside to {place} of the {subject} is not seen or put back"),
            Self::Survives => format!("The {subject} is still in the cluster after a destroy"),
            Self::EndsEarly => format!("The apply reports success before the {subject} is ready"),
            Self::ForgetsObject => format!("The state forgets the {subject}, which still exists"),
            Self::WrongState => format!("The state or an output of the {subject} has a wrong value{about}"),
            Self::WrongPlan => format!("The plan for the {subject} is not what the configuration asks for"),
            Self::Replaces => format!("The {subject} is deleted and created again{about}"),
            Self::Leaks => format!("A sensitive value of the {subject} is shown in clear{about}"),
            Self::NeverSettles => format!("Every plan shows a change to the {subject} again{about}"),
            Self::NeedlessChange => format!("The plan shows a change to the {subject} that you did not make{about}"),
            Self::Crashes => format!("The provider crashes on the {subject}: {error}"),
            Self::Error => format!("The {subject} fails with an error: {error}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{Effect::*, *};

    const PLANNED: &str = "1. apply\n    + manifest.data.a = 1\n2. apply\n";

    #[rstest]
    #[case(Check::Live, PLANNED, "x: data.a is missing; a plain client would make it 1", Erases)]
    #[case(
        Check::Live,
        "1. apply\n    + manifest.data.a = 1\n",
        "x: data.a is missing; a plain client would make it 1",
        Omits
    )]
    #[case(Check::Live, "", "x: a is absent, but a fresh create makes it 1; before this apply it was 1", Erases)]
    #[case(
        Check::Live,
        "",
        "x: a is absent, but a fresh create makes it 1; before this apply it was absent",
        IgnoresChange
    )]
    #[case(Check::Live, "", "x: a is 0, but a fresh create leaves it out; before this apply it was 2", WrongValue)]
    #[case(Check::Live, "", "", WrongValue)]
    #[case(Check::Expectation, "", "expected no-op for t.a, but the plan is update", NeedlessChange)]
    #[case(Check::Expectation, "", "expected no-op for t.a, but the plan is create", ForgetsObject)]
    fn the_effect_follows_from_the_finding(
        #[case] check: Check,
        #[case] before: &str,
        #[case] finding: &str,
        #[case] effect: Effect,
    ) {
        assert_eq!(
            Effect::of(&Facts { check, evidence: &[], steps: &[], field: Some("data.a"), before, finding }),
            effect
        );
    }
}
