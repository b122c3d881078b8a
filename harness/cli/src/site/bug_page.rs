//! The page of a scenario that fails: what happens, what to do about it, its configuration, and its releases.

use std::{collections::BTreeSet, path::Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tfconform_base::Result;

use super::{
    recipe::Recipe,
    symptom::{self, SymptomText},
    upstream,
};
use crate::{
    report::{
        text::one_line,
        web_page::{self, WebPage},
    },
    sweep::{Compatibility, ScenarioResults, Status, Symptom, Timeline},
};

const PAGE: WebPage = WebPage {
    body: include_str!("../../../assets/site/bug.html"),
    style: include_str!("../../../assets/site/site.css"),
    scripts: &[include_str!("../../../assets/site/bug.js")],
};

const ESCAPED_IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

pub struct BugPage<'a> {
    pub results: &'a ScenarioResults<'a>,
    /// In the order of the scenario's symptoms. A scenario that never fails has none, and gets no file.
    pub symptoms: Vec<SymptomText>,
}

impl<'a> BugPage<'a> {
    pub fn new(results: &'a ScenarioResults<'a>, snapshots: &Path) -> Result<Self> {
        let texts = results.symptoms.iter().map(|symptom| SymptomText::new(results, symptom, snapshots));
        Ok(Self { results, symptoms: texts.collect::<Result<_>>()? })
    }

    /// Under the site's folder.
    pub fn path(&self) -> String {
        format!("bugs/{}/{}.html", self.results.provider.source, self.results.scenario.id)
    }

    /// The values that this page shares with the home page. The address leads to the symptom at this position.
    pub fn overview(&self, symptom: usize) -> Value {
        let results = self.results;
        let section = if symptom == 0 { String::new() } else { format!("#symptom-{}", symptom + 1) };
        json!({
            "id": one_line(&results.scenario.id),
            "source": results.provider.source,
            "address": format!("{}{section}", utf8_percent_encode(&self.path(), ESCAPED_IN_ADDRESS)),
            "expected": one_line(&results.scenario.description),
            "resources": results.resources,
            "kinds": symptom::kinds(results),
            "releases": results.timeline.failing_releases(),
            "only_engine": results.only_engine(),
        })
    }

    /// `pages` are those of the provider's scenarios, and this one is at `position`.
    pub fn render(&self, provider: &Compatibility, pages: &[BugPage], position: usize) -> Result<String> {
        let results = self.results;
        let recipe = Recipe::of(results.scenario, results.provider, results.symptoms[0].runs[0].release)?;
        let mut symptoms = Vec::new();
        for (index, (text, symptom)) in self.symptoms.iter().zip(&results.symptoms).enumerate() {
            let bug = provider.bugs.iter().filter(|bug| bug.symptoms.contains(&(position, index)));
            let others: Vec<_> = bug.flat_map(|bug| &bug.symptoms).filter(|(other, _)| *other != position).collect();
            let mut values = json!(text);
            values["harm"] = text.effect.harm().described();
            values["links"] = web_page::links(symptom.links);
            values["related"] = others.iter().map(|(page, symptom)| pages[*page].overview(*symptom)).collect();
            values["workaround"] = workaround(symptom, provider)?;
            values["report"] =
                symptom.links.is_empty().then(|| upstream::report(results, &symptom.runs[0], text, &recipe)).into();
            symptoms.push(values);
        }
        let pictures =
            results.by_engine.iter().map(|(engine, timeline)| json!({"engine": engine, "releases": picture(timeline)}));
        let statuses =
            BTreeSet::from_iter(results.by_engine.iter().flat_map(|(_, timeline)| timeline.0.values().copied()));

        let mut values = self.overview(0);
        values["top"] = "../".repeat(self.path().matches('/').count()).into();
        values["symptoms"] = symptoms.into();
        values["recipe"] = recipe.html(&Vec::from_iter(self.symptoms.iter().map(|text| text.step)))?.into();
        values["pictures"] = pictures.collect();
        values["legend"] = statuses.into_iter().rev().map(describe).collect();
        let title = format!("{}: a bug in {}", one_line(&results.scenario.id), results.provider.source);
        PAGE.render(&title, &values, &Value::Null)
    }
}

/// Its proof is a scenario that has passed on a release with the symptom.
fn workaround(symptom: &Symptom, provider: &Compatibility) -> Result<Value> {
    let Some((bug, text)) = symptom.known_bug.and_then(|bug| Some((bug, bug.workaround.as_ref()?))) else {
        return Ok(Value::Null);
    };
    let mut proof = Value::Null;
    if let Some(results) =
        provider.scenarios.iter().find(|it| Some(&it.scenario.id) == bug.workaround_scenario.as_ref())
        && let Some(run) = results.passes.iter().find(|run| symptom.timeline.at(run.release).fails())
    {
        proof = json!({
            "id": one_line(&results.scenario.id),
            "releases": run.release,
            "command": symptom::command(results, run),
            "recipe": Recipe::of(results.scenario, results.provider, run.release)?.html(&[])?,
        });
    }
    Ok(json!({"text": one_line(text), "proof": proof}))
}

fn picture(timeline: &Timeline) -> Value {
    timeline.0.iter().map(|(release, status)| json!({"release": release, "status": describe(*status)})).collect()
}

/// Each status has a sign, so that the picture does not depend on colour.
fn describe(status: Status) -> Value {
    let (sign, meaning) = match status {
        Status::Fails => ("✗", "fails"),
        Status::LikelyFails => ("(✗)", "not run, but other runs suggest that it fails"),
        Status::NotRun | Status::Hidden => ("?", "not run"),
        Status::LikelyPasses => ("(✓)", "not run, but other runs suggest that it passes"),
        Status::Passes => ("✓", "passes"),
        Status::Unsupported => ("–", "the scenario cannot run on this release"),
    };
    json!({"name": status, "sign": sign, "meaning": meaning})
}
