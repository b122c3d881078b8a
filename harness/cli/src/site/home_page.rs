//! The site's home page. It holds every bug as data, and its script answers the reader's questions from that.
//! `assets/site/data.js` describes that data.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tfconform_base::Result;
use tfconform_format::scenario::Check;

use super::{bug_page::BugPage, effect::Harm};
use crate::{
    report::{text::one_line, web_page::WebPage},
    sweep::{Bug, Compatibility, Timeline},
};

const PAGE: WebPage = WebPage {
    body: include_str!("../../../assets/site/home.html"),
    style: include_str!("../../../assets/site/site.css"),
    scripts: &[
        include_str!("../../../assets/site/error-text.js"),
        include_str!("../../../assets/site/error-search.js"),
        include_str!("../../../assets/site/data.js"),
        include_str!("../../../assets/site/card.js"),
        include_str!("../../../assets/site/answers.js"),
        include_str!("../../../assets/site/resource-picker.js"),
        include_str!("../../../assets/site/home.js"),
    ],
};

/// Each provider comes with a page for each of its scenarios. `unmeasured` are the ids of the scenarios that have no
/// stored result.
pub fn render(providers: &[(&Compatibility, Vec<BugPage>)], unmeasured: &[String]) -> Result<String> {
    let harms = Harm::ALL.map(Harm::described);
    let listed = providers.iter().map(|(provider, pages)| {
        let failing = pages.iter().filter(|page| !page.symptoms.is_empty()).map(|page| page.overview(0));
        json!({"source": provider.source, "coverage": provider.coverage, "pages": Value::from_iter(failing)})
    });
    let values = json!({"providers": Value::from_iter(listed), "harms": harms, "unmeasured": unmeasured});

    let mut bugs = Vec::new();
    for (provider, pages) in providers {
        let worst = |bug: &Bug| bug.symptoms.iter().map(|&(page, index)| pages[page].symptoms[index].effect).min();
        let mut own: Vec<&Bug> = provider.bugs.iter().collect();
        own.sort_by_key(|bug| (worst(bug), std::cmp::Reverse(bug.symptoms.len())));
        bugs.extend(own.into_iter().map(|bug| bug_data(provider, bug, pages)));
    }
    let providers = Value::from_iter(providers.iter().map(|(provider, _)| provider_data(provider)));
    let data = json!({"providers": providers, "bugs": bugs, "harms": harms});
    PAGE.render("Known bugs in Kubernetes providers for Terraform and OpenTofu", &values, &data)
}

fn statuses(timeline: &Timeline) -> Value {
    json!(Vec::from_iter(timeline.0.values()))
}

fn provider_data(provider: &Compatibility) -> Value {
    let scenarios = provider.scenarios.iter().map(|results| {
        json!({"id": one_line(&results.scenario.id), "resources": results.resources, "statuses": statuses(&results.timeline)})
    });
    let releases = &provider.axis.releases;
    json!({
        "source": provider.source,
        "releases": releases,
        "resources": BTreeSet::from_iter(provider.scenarios.iter().flat_map(|results| &results.resources)),
        "scenarios": Value::from_iter(scenarios),
        "broken": Vec::from_iter(releases.iter().map(|release| provider.axis.what_is_broken(release))),
    })
}

fn bug_data(provider: &Compatibility, bug: &Bug, pages: &[BugPage]) -> Value {
    let mut symptoms = bug.symptoms.clone();
    // Of two that are as bad, the better one to show has a workaround, a report of its own and few steps.
    symptoms.sort_by_key(|&(page, index)| {
        let (page, scenario) = (&pages[page], pages[page].results.scenario);
        let symptom = &page.results.symptoms[index];
        let has_workaround = symptom.known_bug.is_some_and(|bug| bug.workaround.is_some());
        let has_other_links = symptom.links != scenario.links;
        (page.symptoms[index].effect, !has_workaround, has_other_links, scenario.steps.len(), scenario.id.len())
    });
    json!({
        "source": provider.source,
        "releases": bug.timeline.failing_releases(),
        "outlook": bug.timeline.outlook(),
        "statuses": statuses(&bug.timeline),
        "symptoms": Value::from_iter(symptoms.into_iter().map(|(page, index)| symptom_data(&pages[page], index))),
    })
}

fn symptom_data(page: &BugPage, index: usize) -> Value {
    let (results, text, symptom) = (page.results, &page.symptoms[index], &page.results.symptoms[index]);
    let positions = symptom.timeline.0.values().enumerate().filter(|(_, status)| status.fails());
    // The wording of an error changes over the releases.
    let errors = symptom.runs.iter().filter(|_| symptom.check == Check::Succeeds).flat_map(|run| run.evidence());
    let manifest = results.provider.manifest.as_ref();
    let mut data = page.overview(index);
    json_patch::merge(
        &mut data,
        &json!({
            "harm": text.effect.harm(),
            "headline": text.headline,
            "detail": text.detail,
            "positions": Value::from_iter(positions.map(|(position, _)| position)),
            "any_kind": manifest.is_some_and(|manifest| results.resources.contains(&manifest.resource)),
            "imports": text.imports,
            "errors": Vec::from_iter(indexmap::IndexSet::<_>::from_iter(errors.map(|error| one_line(error)))),
            "messages": text.messages,
            "fields": text.fields,
            "crash_sites": BTreeSet::from_iter(symptom.runs.iter().flat_map(|run| &run.measurement.crash_site)),
        }),
    );
    data["workaround"] = symptom.known_bug.and_then(|bug| bug.workaround.as_deref()).map(one_line).into();
    data
}
