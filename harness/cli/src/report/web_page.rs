//! The frame of every HTML page: the report's and the site's. It takes a template and its values, and gives one file
//! that holds its own styles and script. The page's security policy allows only those, and no request to any server.

use base64::{Engine, prelude::BASE64_STANDARD};
use minijinja::{Environment, UndefinedBehavior, value::Serde};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tfconform_base::{Context, Result};

use super::text::{is_web_address, one_line};

const FRAME: &str = include_str!("../../../assets/report/frame.html");
const SHARED_STYLE: &str = include_str!("../../../assets/report/shared.css");
const SHARED_SCRIPT: &str = include_str!("../../../assets/report/shared.js");

/// The source of one kind of page.
pub struct WebPage {
    /// A Jinja template for the inside of `<body>`.
    pub body: &'static str,
    pub style: &'static str,
    /// JavaScript modules. Each comes after those that it imports, and has each import on one line.
    pub scripts: &'static [&'static str],
}

impl WebPage {
    /// `values` are for the template. `data` is for the script, which gets it from `pageData()`.
    pub fn render(&self, title: &str, values: &Value, data: &Value) -> Result<String> {
        let style = format!("{SHARED_STYLE}{}", self.style);
        // A page that is opened from a file cannot import modules, so they are joined into one.
        let lines = [SHARED_SCRIPT].iter().chain(self.scripts).flat_map(|script| script.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        let frame = json!({
            "title": title,
            "policy": format!("default-src 'none'; style-src {}; script-src {}", digest(&style), digest(&script)),
            "style": style,
            "script": script,
            "body": fill(self.body, values)?,
            // With no `<` in it, the data cannot end its element.
            "data": data.to_string().replace('<', r"\u003c"),
        });
        fill(FRAME, &frame)
    }
}

/// A scenario's links, each with `is_web` for whether the page may link to it.
pub fn links(addresses: &[String]) -> Value {
    addresses.iter().map(|address| json!({"address": one_line(address), "is_web": is_web_address(address)})).collect()
}

/// HTML, with every value escaped.
pub fn fill(template: &str, values: &Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // The name's ending turns escaping on.
    environment.render_named_str("page.html", template, Serde(values)).context("cannot write the HTML page")
}

/// How a content security policy names the one script or style that it allows.
fn digest(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}
