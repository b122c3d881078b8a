//! The page of one bug: what happens, on which releases, its transcript, and how to reproduce it.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tfconform_base::error::Result;

use super::symptom::SymptomText;
use crate::{
    report::{
        text::one_line,
        web_page::{self, WebPage},
    },
    sweep::{Bug, Status, Timeline},
};

const PAGE: WebPage = WebPage {
    body: include_str!("../../../assets/site/bug.html"),
    style: include_str!("../../../assets/site/site.css"),
    scripts: &[include_str!("../../../assets/site/bug.js")],
};

const ESCAPED_IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

pub struct BugPage<'a> {
    pub source: &'a str,
    pub bug: &'a Bug<'a>,
    /// In the order of the bug's symptoms.
    pub symptoms: Vec<SymptomText>,
}

impl BugPage<'_> {
    /// Under the site's folder.
    pub fn path(&self) -> String {
        format!("bugs/{}/{}.html", self.source, self.bug.scenario.id)
    }

    /// The values that this page shares with the bug's entry on the home page.
    pub fn overview(&self) -> Value {
        let Self { source, bug, .. } = self;
        let program = tfconform_format::program::compile(bug.scenario);
        let kinds = program.iter().flat_map(|program| program.manifests());
        let kinds: BTreeSet<String> = kinds.filter_map(|manifest| manifest["kind"].as_str().map(one_line)).collect();
        json!({
            "id": one_line(&bug.scenario.id),
            "source": source,
            "address": utf8_percent_encode(&self.path(), ESCAPED_IN_ADDRESS).to_string(),
            "expected": one_line(&bug.scenario.description),
            "resources": bug.resources,
            "kinds": kinds,
            "releases": bug.timeline.failing_releases(),
            "outlook": bug.outlook(),
            "only_engine": bug.only_engine(),
        })
    }

    pub fn render(&self) -> Result<String> {
        let Self { source, bug, symptoms } = self;
        let pictures =
            bug.by_engine.iter().map(|(engine, timeline)| json!({"engine": engine, "releases": picture(timeline)}));
        let statuses: BTreeSet<Status> =
            bug.by_engine.iter().flat_map(|(_, timeline)| timeline.0.values().copied()).collect();
        let values = json!({
            "bug": self.overview(),
            "home": format!("{}index.html", "../".repeat(self.path().matches('/').count())),
            "links": web_page::links(&bug.scenario.links),
            "pictures": Value::from_iter(pictures),
            "legend": Value::from_iter(statuses.into_iter().rev().map(describe)),
            "symptoms": symptoms,
        });
        PAGE.render(&format!("{}: a bug in {source}", one_line(&bug.scenario.id)), &values, &Value::Null)
    }
}

fn picture(timeline: &Timeline) -> Value {
    timeline.0.iter().map(|(release, status)| json!({"release": release, "status": describe(*status)})).collect()
}

/// Each status has a sign, so that the picture does not depend on colour.
fn describe(status: Status) -> Value {
    let (sign, meaning) = match status {
        Status::Fails => ("✗", "fails"),
        Status::LikelyFails => ("(✗)", "not run, but the runs before and after it fail"),
        Status::NotRun => ("?", "not run"),
        Status::LikelyPasses => ("(✓)", "not run, but the runs before and after it pass"),
        Status::Passes => ("✓", "passes"),
        Status::Unsupported => ("–", "the scenario cannot run on this release"),
    };
    json!({"name": status, "sign": sign, "meaning": meaning})
}
