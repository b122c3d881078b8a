//! A bug report in Markdown, for a bug that nobody is known to have reported.

use super::{recipe::Recipe, symptom::SymptomText};
use crate::{
    report::{fenced, inline},
    sweep::{ScenarioResults, StoredRun},
};

pub fn report(results: &ScenarioResults, run: &StoredRun, symptom: &SymptomText, recipe: &Recipe) -> String {
    let StoredRun { release, engine, measurement, .. } = run;
    let versions = format!(
        "- {} {release}. It fails on {}.\n- {engine} {}\n- Kubernetes {}",
        inline(&results.provider.source),
        symptom.releases,
        measurement.engine_version,
        measurement.kubernetes
    );
    let file = |name: &str, text| {
        format!("{}:\n\n{}", inline(name), fenced(if name.ends_with(".tf") { "hcl" } else { "" }, text))
    };
    let files: String = recipe.files.iter().map(|it| file(&it.name, &it.text)).collect();
    let steps = recipe.steps.iter().take(symptom.step).zip(1..).map(|(step, number)| {
        let detail = fenced(if step.is_diff { "diff" } else { "yaml" }, &step.detail);
        let indented: String = detail.trim_end().lines().map(|line| format!("    {line}\n")).collect();
        format!("{number}. {}\n{indented}", inline(&step.text))
    });
    let seen = if symptom.errors.is_empty() { symptom.detail.clone() } else { symptom.errors.join("\n\n") };
    let site = measurement.crash_site.iter().map(|site| format!("It crashes in {}.\n\n", inline(site)));
    format!(
        "## {}\n\n### Versions\n\n{versions}\n\n### Configuration\n\n{files}{}\n\n### Steps\n\n{}\n### Expected\n\n{}\n\n\
         ### What happens\n\n{}{}tfconform repeats it with:\n\n{}",
        inline(&symptom.headline),
        inline(&recipe.setting),
        steps.collect::<String>(),
        inline(&results.scenario.description),
        fenced("text", &seen),
        site.collect::<String>(),
        fenced("sh", &symptom.command).trim_end(),
    )
}
