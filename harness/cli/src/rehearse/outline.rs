//! A rehearsal as a first line and some lists. The terminal and Markdown show the same outline.

use tfconform_format::module::Change;

use super::{Answer, Rehearsal, Remark};

/// A longer list is cut short. The JSON report has all of it.
const MOST_ITEMS: usize = 25;
const MOST_DETAILS: usize = 8;

pub struct Outline {
    /// `Safe`, `Not safe` and so on.
    pub answer: &'static str,
    /// The rest of the first line.
    pub summary: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: &'static str,
    pub items: Vec<Item>,
    /// Whether each item is a command to copy.
    pub is_code: bool,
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
            Answer::BadInput | Answer::Unknown => "No answer",
        };
        let commands = rehearsal.bisect.iter().map(|command| Item { headline: command.clone(), details: Vec::new() });
        let section = |title, items| Section { title, items, is_code: false };
        let mut sections = vec![
            section("At risk", remarks(rehearsal.risks.iter().map(|risk| &risk.remark))),
            section("Why", remarks(rehearsal.obstacles.iter())),
            Section { title: "To find the first release that does this", items: commands.collect(), is_code: true },
            section("Notes", remarks(rehearsal.notes.iter())),
            section("Not tested", changes(&rehearsal.not_tested)),
            section("Changed in the copy", changes(&rehearsal.changes)),
        ];
        sections.retain(|section| !section.items.is_empty());
        Self { answer, summary: summary(rehearsal), sections }
    }
}

fn summary(rehearsal: &Rehearsal) -> String {
    let list = |changes: bool| {
        let programs = rehearsal.programs.iter().filter(|program| program.is_change() == changes);
        programs.map(ToString::to_string).collect::<Vec<_>>()
    };
    let (mut moved, mut rest) = (list(true), list(false));
    moved.extend(rehearsal.changed.iter().map(|folder| format!("the configuration in {}", folder.display())));
    rest.extend(rehearsal.kubernetes.iter().map(|version| format!("Kubernetes {version}")));
    let mut text = rehearsal.folder.display().to_string();
    if !moved.is_empty() {
        text += &format!(", {}", moved.join(" and "));
    }
    let count = match (rehearsal.answer, rehearsal.resources) {
        (Answer::BadInput | Answer::Unknown, _) => return text,
        (_, 1) => "1 resource".to_owned(),
        (_, count) => format!("{count} resources"),
    };
    format!("{text} ({count}; {})", rest.join(", "))
}

fn remarks<'a>(remarks: impl ExactSizeIterator<Item = &'a Remark>) -> Vec<Item> {
    let rest = remarks.len().saturating_sub(MOST_ITEMS);
    let item = |remark: &Remark| Item { headline: remark.headline(), details: shortened(remark.details.clone()) };
    let more = (rest > 0).then(|| Item { headline: more(rest), details: Vec::new() });
    remarks.take(MOST_ITEMS).map(item).chain(more).collect()
}

/// One item for each kind of change.
fn changes(changes: &[Change]) -> Vec<Item> {
    let item = |alike: &[Change]| Item {
        headline: alike[0].kind.to_string(),
        details: shortened(alike.iter().map(Change::to_string).collect()),
    };
    changes.chunk_by(|a, b| a.kind == b.kind).map(item).collect()
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_DETAILS + 1 {
        let rest = lines.split_off(MOST_DETAILS).len();
        lines.push(more(rest));
    }
    lines
}

fn more(count: usize) -> String {
    format!("and {count} more, which --json lists")
}
