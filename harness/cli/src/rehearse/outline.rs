//! A rehearsal as a first line and some lists. The terminal and Markdown show the same outline.

use tfconform_format::module::Alteration;
use tfconform_judge::judge::rehearsal::{Answer, MovedBug, NewestSafe, Rehearsal, Remark};

pub struct Outline {
    /// `Safe`, `Not safe` and so on.
    pub answer: &'static str,
    /// The rest of the first line.
    pub summary: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: &'static str,
    pub weight: Weight,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// It explains the answer.
    Read,
    /// It is good to know.
    Background,
    /// It is about tfconform, and not about the upgrade.
    Workings,
}

pub struct Item {
    pub headline: String,
    pub details: Vec<String>,
}

impl Outline {
    pub fn of(rehearsal: &Rehearsal) -> Self {
        let answer = match rehearsal.answer {
            Answer::Safe => "Safe",
            Answer::NotSafe => "Not safe",
            Answer::Review => "Review",
            Answer::BadInput | Answer::Unknown => "No answer",
        };
        let section = |title, weight, items| Section { title, weight, items };
        let mut sections = vec![
            section("At risk", Weight::Read, remarks(rehearsal.risks.iter().map(|risk| &risk.remark))),
            section("Why", Weight::Read, remarks(&rehearsal.obstacles)),
            section("To review", Weight::Read, remarks(rehearsal.review.iter().chain(&rehearsal.untested))),
            section("Newest safe release", Weight::Read, rehearsal.newest_safe.iter().map(newest).collect()),
            section(
                "To find the first release that does this",
                Weight::Workings,
                rehearsal.bisect.iter().map(line).collect(),
            ),
            section("Notes", Weight::Background, remarks(&rehearsal.notes)),
            section("Newly deprecated", Weight::Background, remarks(&rehearsal.deprecations)),
            section("Known bugs of your resource types", Weight::Background, bugs(&rehearsal.known_bugs)),
            section("Made up", Weight::Background, remarks(&rehearsal.made_up)),
            section("Not tested", Weight::Background, alterations(&rehearsal.not_tested)),
            section("Changed in the copy", Weight::Workings, alterations(&rehearsal.changes)),
        ];
        sections.retain(|section| !section.items.is_empty());
        Self { answer, summary: summary(rehearsal), sections }
    }
}

impl Section {
    /// At most so many items, each with at most so many details. The JSON report has all.
    pub fn shortened(&self, most_items: usize, most_details: usize) -> Vec<Item> {
        let cut = |all: usize, most: usize| if all > most + 1 { (most, Some(more(all - most))) } else { (all, None) };
        let item = |item: &Item| {
            let (kept, rest) = cut(item.details.len(), most_details);
            Item {
                headline: item.headline.clone(),
                details: item.details[..kept].iter().cloned().chain(rest).collect(),
            }
        };
        let (kept, rest) = cut(self.items.len(), most_items);
        self.items[..kept].iter().map(item).chain(rest.map(line)).collect()
    }
}

fn summary(rehearsal: &Rehearsal) -> String {
    let list = |changes: bool| {
        let programs = rehearsal.programs.iter().filter(|program| program.is_change() == changes);
        programs.map(ToString::to_string).collect::<Vec<_>>()
    };
    let (mut moved, mut rest) = (list(true), list(false));
    moved.extend(rehearsal.changed.iter().map(|folder| format!("the configuration in {}", folder.display())));
    moved.extend(rehearsal.base.iter().map(|base| format!("the changes since {base}")));
    rest.extend(rehearsal.kubernetes.iter().map(|version| format!("Kubernetes {version}")));
    rest.extend((rehearsal.workspace != "default").then(|| format!("workspace {}", rehearsal.workspace)));
    let mut text = rehearsal.folder.display().to_string();
    if !moved.is_empty() {
        text += &format!(", {}", moved.join(" and "));
    }
    match rehearsal.answer {
        Answer::BadInput | Answer::Unknown => text,
        _ => format!(
            "{text} ({} of {} tested; {})",
            rehearsal.tested,
            rehearsal.tested + rehearsal.untested.len(),
            rest.join(", ")
        ),
    }
}

fn line(text: impl ToString) -> Item {
    Item { headline: text.to_string(), details: Vec::new() }
}

fn remarks<'a>(remarks: impl IntoIterator<Item = &'a Remark>) -> Vec<Item> {
    remarks.into_iter().map(|remark| Item { headline: remark.headline(), details: remark.details.clone() }).collect()
}

fn newest(NewestSafe { provider, release }: &NewestSafe) -> Item {
    let newer = release.as_ref().map(|it| format!("{provider} {it}"));
    line(newer.unwrap_or_else(|| format!("{provider}: none is newer than yours")))
}

fn bugs(bugs: &[MovedBug]) -> Vec<Item> {
    let describe = |bug: &MovedBug| {
        let workaround = bug.workaround.as_ref().filter(|_| bug.was_seen || bug.may_be_seen);
        let workaround = workaround.map(|text| format!("\n  Workaround: {text}"));
        format!("{} breaks this: {}{}", bug.scenario, bug.description, workaround.unwrap_or_default())
    };
    let headline = |bug: &MovedBug| match (bug.was_seen, bug.may_be_seen) {
        (true, _) => "The move brings, as seen above:".to_owned(),
        (_, true) => "The move brings these, which may be the cause of an error above:".to_owned(),
        _ => format!("The move {}:", bug.change),
    };
    let item =
        |alike: &[MovedBug]| Item { headline: headline(&alike[0]), details: alike.iter().map(describe).collect() };
    bugs.chunk_by(|a, b| headline(a) == headline(b)).map(item).collect()
}

/// One item for each kind.
fn alterations(all: &[Alteration]) -> Vec<Item> {
    let item = |alike: &[Alteration]| Item {
        headline: alike[0].kind.to_string(),
        details: alike.iter().map(Alteration::to_string).collect(),
    };
    all.chunk_by(|a, b| a.kind == b.kind).map(item).collect()
}

fn more(count: usize) -> String {
    format!("and {count} more, which --json lists")
}
