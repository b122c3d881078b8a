//! Tries again with another guess, where the old release can't apply a folder with what tfconform assumed.

use tfconform_base::Result;
use tfconform_format::module::{MadeUp, Survey};
use tfconform_judge::judge::{
    holds,
    rehearsal::{Rehearsal, Remark},
};
use tfconform_runtime::runner::Runner;

use super::{Question, conduct};

/// The last release with the beta APIs that 1.22 and 1.25 took away, and with a token Secret for each ServiceAccount.
const OLD_KUBERNETES: &str = "1.21";
/// Each starts a cluster.
const MOST_GUESSES: usize = 3;

/// The guesses that were needed become a part of the question. `survey` is of the old side.
pub async fn conduct_until_it_fits(question: &mut Question, survey: &Survey, runner: &Runner) -> Result<Rehearsal> {
    let (mut rehearsal, mut guesses) = (conduct(question, "", runner).await?, Vec::new());
    while guesses.len() < MOST_GUESSES
        && let Some(guess) = next_guess(&rehearsal, survey, &guesses)
    {
        question.inputs.variables.insert(guess.address.trim_start_matches("var.").to_owned(), guess.value.clone());
        guesses.push(guess);
        rehearsal = conduct(question, "", runner).await?;
    }
    if question.kubernetes.is_none() {
        rehearsal = on_older_kubernetes(question, rehearsal, runner).await;
    }
    guesses.into_iter().for_each(|guess| rehearsal.list_made_up(guess));
    Ok(rehearsal)
}

fn next_guess<'a>(rehearsal: &Rehearsal, survey: &'a Survey, tried: &[&MadeUp]) -> Option<&'a MadeUp> {
    let said = String::from_iter(rehearsal.obstacles.iter().map(Remark::whole)).to_lowercase();
    let is_asked_for = |guess: &&MadeUp| match guess.value.is_boolean() {
        // Two switches may choose between two forms of one object.
        true => said.contains("already exists"),
        false => {
            let words = Vec::from_iter(guess.address.split(['.', '_']));
            (1..words.len()).any(|first| said.contains(&format!(".{}: required value", words[first..].concat())))
        }
    };
    survey.second_guesses.iter().rev().filter(|guess| !tried.contains(guess)).find(is_asked_for)
}

/// A folder that today's Kubernetes refuses must be running on an older one.
async fn on_older_kubernetes(question: &mut Question, mut first: Rehearsal, runner: &Runner) -> Rehearsal {
    let signs = question.providers.iter().flat_map(|pair| &pair.old.profile.modules.needs_older_kubernetes);
    let is_sign = |remark: &&Remark| signs.clone().any(|sign| holds(&remark.whole(), sign));
    let Some(sign) = first.obstacles.iter().find(is_sign) else { return first };
    let older = Question { kubernetes: OLD_KUBERNETES.parse().ok(), ..question.clone() };
    let details = match conduct(&older, "", runner).await {
        Ok(mut second) if second.obstacles.is_empty() => {
            let text = format!(
                "It ran on Kubernetes {OLD_KUBERNETES}, since the old release can't apply the folder to {}. \
                 --kubernetes names your version.",
                first.kubernetes.as_deref().unwrap_or_default()
            );
            second.notes.insert(0, Remark { details: vec![sign.headline()], ..Remark::new(text) });
            *question = older;
            return second;
        }
        Ok(second) => second.obstacles.iter().map(Remark::whole).collect(),
        Err(error) => vec![error.to_string()],
    };
    first.notes.insert(0, Remark { details, ..Remark::new(format!("It fails on Kubernetes {OLD_KUBERNETES} too.")) });
    first
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("CronJob \"a\" is invalid: spec.schedule: Required value", Some("var.backup_schedule"))]
    #[case("spec.storageClassName: Required value", Some("var.storage_class_name"))]
    #[case("storageclasses \"fast\" already exists", Some("var.on_metal"))]
    #[case("spec.schedule: Invalid value", None)]
    fn only_an_error_that_points_at_a_variable_gets_a_second_guess(#[case] error: &str, #[case] name: Option<&str>) {
        let guess = |address, value| json!({"address": address, "value": value, "file": "a.tf", "line": 1, "decides_instances": false});
        let all = [
            ("var.backup_schedule", json!("a")),
            ("var.storage_class_name", json!("a")),
            ("var.on_metal", json!(false)),
        ];
        let mut survey = Survey::default();
        survey.second_guesses =
            all.map(|(address, value)| serde_json::from_value(guess(address, value)).unwrap()).into();
        let rehearsal = Rehearsal { obstacles: vec![Remark::new(error)], ..Rehearsal::default() };
        let found = next_guess(&rehearsal, &survey, &[]);
        assert_eq!(found.map(|guess| guess.address.as_str()), name);
        assert_eq!(next_guess(&rehearsal, &survey, &Vec::from_iter(found)), None);
    }
}
