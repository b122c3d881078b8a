//! GitHub-flavoured Markdown, short enough for a comment on a pull request.

use super::{
    Record, Report, Verdict,
    table::{Block, Table},
    text::{multiline, one_line},
    wording,
};

/// GitHub refuses a comment of more than 65,536 characters.
const ROOM: usize = 60_000;
/// A code block is cut to this, so that one very long error leaves room for the other results.
const LONGEST_BLOCK: usize = 6_000;

pub fn render(report: &Report) -> String {
    let mut page = format!("## tfconform {}\n\n{}", wording::status(report), wording::totals(report));
    if let Some(shard) = &report.shard {
        page += &format!(" (shard {}/{})", shard.index, shard.count);
    }
    page += "\n\n";
    for problem in wording::run_problems(report) {
        page += &format!("**{}**\n\n", inline(&problem));
    }

    if wording::verdict_counts(report).contains_key(&Verdict::KnownBug) {
        page += &format!("{}\n\n", wording::KNOWN_BUG_MEANING);
    }

    let is_notable = |record: &Record| wording::fails_run(record, report.strict) || record.verdict == Verdict::Fixed;
    let (whole, notable) = (grids(report, |_| true), grids(report, is_notable));
    if whole.len() <= ROOM / 2 {
        page += &whole;
    } else if notable.len() <= ROOM / 2 {
        page += &format!("Rows that need no attention are left out. The HTML report has them all.\n\n{notable}");
    } else {
        page += "The grid is too large for this page. The HTML report has it.\n\n";
    }

    let mut notable: Vec<&Record> = report.results.iter().filter(|record| is_notable(record)).collect();
    notable.sort_by_key(|record| std::cmp::Reverse(record.exit(report.strict)));
    let sections = notable.iter().map(|record| section(record, report.strict)).collect();
    page += &fitting(sections, ROOM.saturating_sub(page.len()), |more| format!("{more} more need attention"));

    let others = report.results.iter().filter(|record| !is_notable(record));
    let note = |record: &Record, note: &str| {
        format!("- {} on {}: {}\n", inline(&record.scenario), inline(&wording::ran_on(record)), inline(note))
    };
    let notes = others.flat_map(|record| record.notes.iter().map(|text| note(record, text))).collect();
    let notes = fitting(notes, ROOM.saturating_sub(page.len()), |more| format!("- {more} more"));
    if !notes.is_empty() {
        page += &format!("### Notes\n\n{notes}");
    }
    format!("{}\n", page.trim_end())
}

/// As many of the parts as fit in `room` bytes, and a line that counts the `rest`.
fn fitting(parts: Vec<String>, room: usize, rest: fn(usize) -> String) -> String {
    let mut text = String::new();
    for (shown, part) in parts.iter().enumerate() {
        if text.len() + part.len() > room {
            return format!("{text}{}. The HTML and JSON reports have them.\n", rest(parts.len() - shown));
        }
        text += part;
    }
    text
}

/// The grids, with those rows that have a wanted result.
fn grids(report: &Report, wanted: impl Fn(&Record) -> bool) -> String {
    let table = Table::of(&report.results);
    let cell = |cell: &Option<usize>| match cell.map(|position| &report.results[position]) {
        Some(record) if wording::fails_run(record, report.strict) => {
            format!(" **{}** |", wording::cell(record, report.strict))
        }
        Some(record) => format!(" {} |", wording::cell(record, report.strict)),
        None => " |".to_owned(),
    };
    let mut text = String::new();
    for Block { caption, columns } in &table.blocks {
        let mut rows = table.rows_in(columns);
        rows.retain(|(_, cells)| cells.iter().flatten().any(|&position| wanted(&report.results[position])));
        if rows.is_empty() {
            continue;
        }
        let labels: String = columns.iter().map(|column| format!(" {} |", inline(&column.label))).collect();
        text += &format!("### {}\n\n| Scenario |{labels}\n|---|{}\n", inline(caption), "---|".repeat(columns.len()));
        for (row, cells) in rows {
            text += &format!("| {} |{}\n", inline(&row.scenario), cells.iter().map(cell).collect::<String>());
        }
        text += "\n";
    }
    text + &wording::legend(report).map(|legend| format!("{legend}\n\n")).unwrap_or_default()
}

fn section(record: &Record, strict: bool) -> String {
    let mut text = format!("### {}: {}\n\n", inline(&record.scenario), inline(&wording::headline(record)));
    if let Some(sentence) = wording::what_is_wrong(record, strict) {
        text += &format!("{}\n\n", inline(&sentence));
    }
    text += &fenced("text", &wording::sent(record));
    text += &format!("On {}. {}\n\n", inline(&wording::ran_on(record)), inline(&record.description));
    for note in &record.notes {
        text += &format!("Note: {}\n\n", inline(note));
    }
    text += &fenced("text", record.message.as_deref().unwrap_or_default());
    text += &fenced("diff", record.diff.as_deref().unwrap_or_default());
    if !record.transcript.is_empty() {
        text +=
            &format!("<details><summary>Transcript</summary>\n\n{}</details>\n\n", fenced("text", &record.transcript));
    }
    text + &fenced("sh", &record.repeat)
}

/// Text for a table's cell, a heading or the middle of a line.
pub fn inline(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{character}"),
        _ => character.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}

/// A code block whose fence is longer than any in the text.
pub fn fenced(language: &str, text: &str) -> String {
    let mut text = multiline(text.trim_end());
    if text.is_empty() {
        return text;
    }
    if text.len() > LONGEST_BLOCK {
        text.truncate(text.floor_char_boundary(LONGEST_BLOCK));
        text += "\n… (cut short)";
    }
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n\n")
}
