//! The site's home page. It holds every bug as data, and its script answers the reader's questions from that.

use serde_json::{Value, json};
use tfconform_base::error::Result;

use super::bug_page::BugPage;
use crate::{report::web_page::WebPage, sweep::Compatibility};

const PAGE: WebPage = WebPage {
    body: include_str!("../../../assets/site/home.html"),
    style: include_str!("../../../assets/site/site.css"),
    scripts: &[include_str!("../../../assets/site/error-search.js"), include_str!("../../../assets/site/home.js")],
};

/// `unmeasured` are the ids of the scenarios that have no stored result.
pub fn render(providers: &[Compatibility], pages: &[BugPage], unmeasured: &[String]) -> Result<String> {
    let values = json!({
        "providers": Value::from_iter(providers.iter().map(|provider| {
            let own = pages.iter().filter(|page| page.source == provider.source);
            json!({
                "source": provider.source,
                "coverage": provider.coverage,
                "bugs": Value::from_iter(own.map(BugPage::overview)),
            })
        })),
        "unmeasured": unmeasured,
    });
    let data = json!({
        "providers": Value::from_iter(providers.iter().map(provider_data)),
        "bugs": Value::from_iter(pages.iter().map(bug_data)),
    });
    PAGE.render("Known bugs in Kubernetes providers for Terraform and OpenTofu", &values, &data)
}

/// What `home.js` calls a `Provider`.
fn provider_data(provider: &Compatibility) -> Value {
    json!({
        "source": provider.source,
        "releases": provider.releases,
        "resources": provider.resources,
        "scenarios": provider.timelines.len(),
        "withoutResult": Value::from_iter(provider.releases.iter().map(|release| provider.without_result(release))),
    })
}

/// What `home.js` calls a `Bug`.
fn bug_data(page: &BugPage) -> Value {
    let symptoms = page.symptoms.iter().zip(&page.bug.symptoms).map(|(text, symptom)| {
        let positions = symptom.timeline.0.values().enumerate().filter(|(_, status)| status.fails());
        json!({
            "sentence": text.sentence,
            "releases": text.releases,
            "outlook": text.outlook,
            "messages": text.messages,
            "evidence": text.all_evidence,
            "positions": Value::from_iter(positions.map(|(position, _)| position)),
        })
    });
    let mut data = page.overview();
    data["statuses"] = json!(Vec::from_iter(page.bug.timeline.0.values()));
    data["symptoms"] = symptoms.collect();
    data
}
