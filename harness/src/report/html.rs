//! One HTML page that needs no other file and no network.

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use minijinja::{Environment, UndefinedBehavior, value::Serde};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    Record, Report,
    table::Table,
    words::{line, text},
};
use crate::error::{Context, Result};

const TEMPLATE: &str = include_str!("../../assets/report/page.html");
const STYLE: &str = include_str!("../../assets/report/page.css");
const SCRIPT: &str = include_str!("../../assets/report/page.js");

pub fn render(report: &Report) -> Result<String> {
    let tags: BTreeSet<String> = report.results.iter().flat_map(tags).collect();
    let verdicts = report.verdicts();
    let page = json!({
        "style": STYLE,
        "script": SCRIPT,
        "policy": format!("default-src 'none'; style-src {}; script-src {}", digest(STYLE), digest(SCRIPT)),
        "status": report.status(),
        "tally": report.tally(),
        "shard": report.shard,
        "problems": report.problems().iter().map(|problem| line(problem)).collect::<Vec<_>>(),
        "legend": report.legend(),
        "verdicts": verdicts.iter().map(|(name, count)| json!({"name": name, "count": count})).collect::<Vec<_>>(),
        "tags": tags,
        "grid": grid(report),
        // Only the grid is markup. A transcript becomes an element when its cell is opened, which keeps a large page
        // quick. With no `<` in it, the data cannot end its element.
        "results": Value::from_iter(report.results.iter().map(details)).to_string().replace('<', r"\u003c"),
    });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // The name's ending turns escaping on.
    environment.render_named_str("page.html", TEMPLATE, Serde(&page)).context("cannot write the HTML report")
}

/// All blocks side by side.
fn grid(report: &Report) -> Value {
    let table = Table::of(&report.results);
    let cell = |position: &usize| {
        let record = &report.results[*position];
        json!({
            "position": position,
            "verdict": record.verdict,
            "counts": record.counts(report.strict),
            "text": record.cell(report.strict),
        })
    };
    let rows = table.rows.iter().map(|row| {
        let columns = table.blocks.iter().flat_map(|block| &block.columns);
        let cells: Vec<_> = columns.map(|column| column.cells.get(&*row.scenario).map(cell)).collect();
        json!({"scenario": line(&row.scenario), "description": line(&row.description), "cells": cells})
    });
    let blocks = table.blocks.iter().map(|block| {
        let labels: Vec<&str> = block.columns.iter().map(|column| column.label.as_str()).collect();
        json!({"caption": block.caption, "labels": labels})
    });
    json!({"blocks": blocks.collect::<Value>(), "rows": rows.collect::<Value>()})
}

/// What `page.js` calls a `Result`.
fn details(record: &Record) -> Value {
    json!({
        "scenario": line(&record.scenario),
        "verdict": record.verdict,
        "tags": tags(record),
        "links": record.links.iter().map(|link| line(link)).collect::<Vec<_>>(),
        "texts": {
            "headline": record.headline(),
            "description": text(&record.description),
            "setting": line(&record.setting()),
            "sha256": line(&record.provider.sha256),
            "seconds": format!("{:.1} s", record.seconds),
            "notes": text(&record.notes.join("\n")),
            "message": text(record.message.as_deref().unwrap_or_default()),
            "diff": text(record.diff.as_deref().unwrap_or_default()),
            "transcript": text(&record.transcript),
            "repeat": text(&record.repeat),
        },
    })
}

fn tags(record: &Record) -> Vec<String> {
    record.tags.iter().map(|tag| line(tag)).collect()
}

/// How a content security policy names the one script or style that it allows.
fn digest(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}
