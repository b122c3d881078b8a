//! The HTML report: one page that needs no other file and no network. The summary and the grid are markup. The rest
//! of each result is data that the script shows when its cell is opened, which keeps a large page quick.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
};

use itertools::Itertools;
use serde_json::{Value, json};
use tfconform_base::Result;

use super::{
    Record, Report, Verdict,
    table::Table,
    text::{multiline, one_line},
    web_page::{self, WebPage},
    wording,
};

const PAGE: WebPage = WebPage {
    body: include_str!("../../../assets/report/report.html"),
    style: include_str!("../../../assets/report/report.css"),
    scripts: &[include_str!("../../../assets/report/grid-keys.js"), include_str!("../../../assets/report/report.js")],
};

pub fn render(report: &Report) -> Result<String> {
    let table = Table::of(&report.results);
    let columns = column_names(&table);
    let mut column_of = vec![""; report.results.len()];
    for (column, name) in table.blocks.iter().flat_map(|block| &block.columns).zip(&columns) {
        column.cells.values().for_each(|&position| column_of[position] = name);
    }
    let results: Vec<(&Record, &str)> = report.results.iter().zip(column_of).collect();
    let mut failures: Vec<_> = results.iter().filter(|(record, _)| wording::fails_run(record, report.strict)).collect();
    failures.sort_by_key(|(record, _)| Reverse(record.verdict));
    let noted = results.iter().filter(|(record, _)| !record.notes.is_empty());

    let (status, totals, verdicts) =
        (wording::status(report), wording::totals(report), wording::verdict_counts(report));
    let values = json!({
        "status": status,
        "exit": report.exit() as u8,
        "totals": totals,
        "shard": report.shard,
        "problems": Value::from_iter(wording::run_problems(report).iter().map(|problem| one_line(problem))),
        "known_bug_meaning": verdicts.contains_key(&Verdict::KnownBug).then_some(wording::KNOWN_BUG_MEANING),
        "failures": Value::from_iter(failures.into_iter().map(|(record, column)| {
            mention(record, column, &wording::what_is_wrong(record, report.strict).unwrap_or_default(), &wording::sent(record))
        })),
        "notes": Value::from_iter(noted.map(|(record, column)| mention(record, column, &record.notes.join("\n"), ""))),
        "legend": wording::legend(report),
        "verdicts": Value::from_iter(verdicts.iter().map(|(name, count)| json!({"name": name, "count": count}))),
        "tags": BTreeSet::from_iter(report.results.iter().flat_map(tags)),
        "columns": columns,
        "can_compare": table.has_comparisons,
        "grid": grid(report, &table),
    });
    let data = results.iter().map(|(record, column)| details(record, column, report.strict)).collect();
    PAGE.render(&format!("tfconform {status}: {totals}"), &values, &data)
}

/// A name for each column that no other has. A link names its cell by scenario and column, and so still fits the next
/// report of the same matrix.
fn column_names(table: &Table) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut names = Vec::new();
    for block in &table.blocks {
        for column in &block.columns {
            let caption = if table.blocks.len() > 1 { format!(" ({})", block.caption) } else { String::new() };
            let name = format!("{}{caption}", column.label);
            let number = *uses.entry(name.clone()).and_modify(|number| *number += 1).or_insert(1);
            names.push(if number == 1 { name } else { format!("{name} #{number}") });
        }
    }
    names
}

/// A line above the grid that links to a cell.
fn mention(record: &Record, column: &str, text: &str, sent: &str) -> Value {
    let scenario = one_line(&record.scenario);
    let address = form_urlencoded::Serializer::new(String::new())
        .append_pair("cell", &scenario)
        .append_pair("on", column)
        .finish();
    // The last lines are those nearest to the failure.
    let sent = sent.lines().skip(sent.lines().count().saturating_sub(4)).join("\n");
    json!({"scenario": scenario, "column": column, "address": address, "text": multiline(text), "sent": multiline(&sent)})
}

/// All blocks side by side.
fn grid(report: &Report, table: &Table) -> Value {
    let cell = |position: &usize| {
        let record = &report.results[*position];
        json!({
            "position": position,
            "verdict": record.verdict,
            "fails_run": wording::fails_run(record, report.strict),
            "has_notes": !record.notes.is_empty(),
            "text": wording::cell(record, report.strict),
        })
    };
    let rows = table.rows.iter().map(|row| {
        let columns = table.blocks.iter().flat_map(|block| &block.columns);
        let cells: Vec<_> = columns.map(|column| column.cells.get(&*row.scenario).map(cell)).collect();
        json!({"scenario": one_line(&row.scenario), "description": one_line(&row.description), "cells": cells})
    });
    let blocks = table.blocks.iter().map(|block| {
        let labels: Vec<&str> = block.columns.iter().map(|column| column.label.as_str()).collect();
        json!({"caption": block.caption, "labels": labels})
    });
    json!({"blocks": blocks.collect::<Value>(), "rows": rows.collect::<Value>()})
}

/// What `report.js` calls a `Result`.
fn details(record: &Record, column: &str, strict: bool) -> Value {
    json!({
        "scenario": one_line(&record.scenario),
        "column": column,
        "verdict": record.verdict,
        "fails_run": wording::fails_run(record, strict),
        "tags": tags(record),
        "links": web_page::links(&record.links),
        "texts": {
            "headline": wording::headline(record),
            "wrong": wording::what_is_wrong(record, strict).unwrap_or_default(),
            "sent": multiline(&wording::sent(record)),
            "workaround": one_line(record.workaround.as_deref().unwrap_or_default()),
            "description": multiline(&record.description),
            "setting": one_line(&wording::ran_on(record)),
            "sha256": one_line(&record.provider.sha256),
            "seconds": format!("{:.1} s", record.seconds),
            "notes": multiline(&record.notes.join("\n")),
            "message": multiline(record.message.as_deref().unwrap_or_default()),
            "diff": multiline(record.diff.as_deref().unwrap_or_default()),
            "transcript": multiline(&record.transcript),
            "repeat": multiline(&record.repeat),
        },
    })
}

fn tags(record: &Record) -> Vec<String> {
    record.tags.iter().map(|tag| one_line(tag)).collect()
}
