//! Values for the variables and stand-ins that nobody gave. The shape comes from a declared type and from how the
//! folder uses the value, and the contents from its name.

use base64::prelude::{BASE64_STANDARD, Engine};
use hcl_edit::expr::{Expression, ObjectKey};
use indexmap::IndexMap;
use regex::regex;
use serde_json::{Value, json};

use super::{
    left_out::digest,
    syntax::{File, Reference, Step},
};

/// How much text before a reference is looked at.
const CONTEXT: usize = 120;
const TAKES_LIST: [&str; 13] = [
    "concat",
    "toset",
    "tolist",
    "element",
    "flatten",
    "sort",
    "distinct",
    "compact",
    "one",
    "slice",
    "contains",
    "coalescelist",
    "setunion",
];
const TAKES_MAP: [&str; 4] = ["merge", "keys", "values", "tomap"];
/// These give what they get.
const PASSES: [&str; 7] = ["", "sensitive", "nonsensitive", "try", "coalesce", "pathexpand", "abspath"];
const TAKES_FILE: [&str; 5] = ["file", "filebase64", "filemd5", "filesha256", "templatefile"];
/// The file of the copy that a made-up path names. Its text is valid as JSON and as YAML.
pub const FILE: (&str, &str) = ("tfconform-made-up.json", "{}\n");
/// The key of a made-up map.
pub const ANY_KEY: &str = "made-up";

/// By the last word or words of a name. `{}` becomes a word that differs between inputs, so that no two names clash.
const BY_NAME: [(&str, &str); 19] = [
    ("arn", "arn:aws:iam::123456789012:role/{}"),
    ("account_id", "123456789012"),
    ("url|uri|endpoint|issuer", "https://{}.invalid"),
    ("cidr|cidr_block|ip_range", "192.0.2.0/24"),
    ("ip|ip_address|ipv4|ipv4_address", "192.0.2.10"),
    ("host|hostname|domain|domain_name|dns_name|fqdn|address", "{}.invalid"),
    ("email", "{}@example.invalid"),
    ("region|location", "eu-west-1"),
    ("version|tag", "1.0.0"),
    ("cpu|cpu_limit|cpu_request", "100m"),
    ("memory|memory_limit|memory_request|storage|storage_size|volume_size|disk_size|capacity", "1Gi"),
    ("schedule|cron", "0 0 1 1 *"),
    ("pull_policy", "IfNotPresent"),
    ("port", "8080"),
    ("protocol", "TCP"),
    ("service_type", "ClusterIP"),
    ("access_mode", "ReadWriteOnce"),
    ("reclaim_policy", "Retain"),
    ("file|file_path", FILE.0),
];

/// One thing that the folder does with a value. A list of them is one use, such as: take `secret`, decode it, and
/// take `password`.
#[derive(Debug, Clone, PartialEq)]
pub enum Turn {
    Field(String),
    Item,
    /// It takes the entries of a map, whatever their keys.
    Entry,
    Decode,
    DecodeBase64,
    Condition,
    /// It reads the file at this path.
    Read,
    /// It passes the value to a variable of this type.
    Typed(String),
}

/// What the text around a reference does with it, after its first `taken` steps. The second value is the part of the
/// text that those turns cover.
pub fn turns(file: &File, reference: &Reference, taken: usize) -> (Vec<Turn>, std::ops::Range<usize>) {
    let key_pattern = regex!(r#"^\s*,\s*"([^"$]+)""#);
    let step_pattern = regex!(r#"^(?:\.([A-Za-z_][\w-]*)|\["([^"$]+)"\]|\[[^\]]*\])"#);
    let compared = regex!(r"(?:[=!<>]=|[^=]>|<)\s*$");
    let keyed = regex!(r"(?:\bfor_each\s*=|\bfor\s+\w+,\s*\w+\s+in)\s*$");
    let listed = regex!(r#"(?:\bjoin\(\s*"[^"]*",|\bfor\s+\w+\s+in)\s*$"#);
    let call_pattern = regex!(r"(\w*)\(\s*$");
    let step = |(step, _): &(Step, usize)| match step {
        Step::Name(name) | Step::Key(name) => Turn::Field(name.clone()),
        Step::Index => Turn::Item,
    };
    let mut turns: Vec<Turn> = reference.steps.iter().skip(taken).map(step).collect();
    let mut span = reference.start..reference.steps.last().map_or(reference.start, |(_, end)| *end);
    loop {
        let from = file.text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
        let (before, after) = (&file.text[from..span.start], &file.text[span.end..]);
        let call = call_pattern.captures(before).map(|found| (found.get_match().len(), found.extract::<1>().1[0]));
        let is_closed = after.trim_start().starts_with(')');
        let last = match call {
            Some((length, name @ ("jsondecode" | "yamldecode" | "base64decode"))) if is_closed => {
                turns.push(if name == "base64decode" { Turn::DecodeBase64 } else { Turn::Decode });
                span.start -= length;
                None
            }
            Some((length, name)) if is_closed && PASSES.contains(&name) => {
                span.start -= length;
                None
            }
            Some((_, "lookup")) => {
                Some(key_pattern.captures(after).map_or(Turn::Entry, |key| Turn::Field(key[1].to_owned())))
            }
            Some((_, name)) if TAKES_FILE.contains(&name) => Some(Turn::Read),
            Some((_, name)) if TAKES_LIST.contains(&name) => Some(Turn::Item),
            Some((_, name)) if TAKES_MAP.contains(&name) => Some(Turn::Entry),
            _ if listed.is_match(before) => Some(Turn::Item),
            _ if after.trim_start().starts_with('?') && !compared.is_match(before) => Some(Turn::Condition),
            _ if keyed.is_match(before) => Some(Turn::Entry),
            _ => return (turns, span),
        };
        if let Some(last) = last {
            turns.push(last);
            return (turns, 0..0);
        }
        span.end += after.find(')').expect("it is closed") + 1;
        while let Some(found) = step_pattern.captures(&file.text[span.end..]) {
            turns.push(found.get(1).or(found.get(2)).map_or(Turn::Item, |name| Turn::Field(name.as_str().to_owned())));
            span.end += found.get_match().len();
        }
    }
}

/// Whether the text near a reference may allow for a null, or for a file that is not there.
pub fn is_guarded(file: &File, reference: &Reference) -> bool {
    let null_test = regex!(r"[=!]=\s*null\b|\bnull\s*[=!]=");
    let caught = regex!(r"\b(?:try|can|coalesce|fileexists)\(");
    let end = reference.steps.last().map_or(reference.start, |(_, end)| *end);
    let [from, to] = [reference.start.saturating_sub(CONTEXT), end + 10].map(|at| file.text.floor_char_boundary(at));
    caught.is_match(&file.text[from..end]) || null_test.is_match(&file.text[from..to])
}

/// The first value that a variable's validation lists, as in `contains(["dev", "prod"], var.env)`.
pub fn first_choice(condition: &str) -> Option<Value> {
    let first_choice_pattern = regex!(r#"contains\(\s*\[\s*"([^"$]+)""#);
    Some(first_choice_pattern.captures(condition)?[1].into())
}

/// A value for `address` that fits these uses.
pub fn value(address: &str, uses: &[Vec<Turn>]) -> Value {
    let uses: Vec<&[Turn]> = uses.iter().map(Vec::as_slice).collect();
    Maker { address }.fitting(address.rsplit('.').next().unwrap_or_default(), &uses)
}

struct Maker<'a> {
    address: &'a str,
}

impl Maker<'_> {
    fn fitting(&self, name: &str, uses: &[&[Turn]]) -> Value {
        let after = |turn: Turn| -> Option<Vec<&[Turn]>> {
            let rests: Vec<_> =
                uses.iter().filter_map(|turns| turns.strip_prefix(std::slice::from_ref(&turn))).collect();
            (!rests.is_empty()).then_some(rests)
        };
        let (mut fields, mut declared) = (IndexMap::<&str, Vec<&[Turn]>>::new(), None);
        for turns in uses {
            match turns {
                [Turn::Field(field), rest @ ..] => fields.entry(field).or_default().push(rest),
                [Turn::Typed(kind), ..] => declared = declared.or(hcl_edit::parser::parse_expr(kind).ok()),
                _ => {}
            }
        }
        let singular =
            name.strip_suffix("es").filter(|stem| stem.ends_with("ss")).or(name.strip_suffix('s')).unwrap_or(name);
        let of_fields = || fields.iter().map(|(field, uses)| (*field, self.fitting(field, uses))).collect::<Value>();
        if after(Turn::Read).is_some() {
            return FILE.0.into();
        }
        if let Some(rests) = after(Turn::Decode) {
            let inner = self.fitting(name, &rests);
            return (if inner.is_string() { json!({}) } else { inner }).to_string().into();
        }
        if let Some(rests) = after(Turn::DecodeBase64) {
            return BASE64_STANDARD.encode(self.fitting(name, &rests).as_str().unwrap_or("made-up")).into();
        }
        match declared.as_ref().and_then(|kind| self.of_type(name, singular, kind)) {
            Some(mut typed) if typed.is_object() => {
                // A map's keys are not in its type.
                let is_map = matches!(&declared, Some(Expression::FuncCall(call)) if call.name.name.as_str() == "map");
                if let Some(element) = typed.as_object().and_then(|map| map.values().next().cloned()).filter(|_| is_map)
                {
                    fields.keys().for_each(|key| typed[*key] = element.clone());
                }
                typed
            }
            Some(typed) => typed,
            None if !fields.is_empty() => of_fields(),
            None => match (after(Turn::Item), after(Turn::Entry)) {
                (Some(rests), _) => json!([self.fitting(singular, &rests)]),
                (None, Some(_)) => json!({ANY_KEY: self.text(singular)}),
                _ if after(Turn::Condition).is_some() => true.into(),
                _ => self.by_name(name, singular),
            },
        }
    }

    /// `None` for `any`.
    fn of_type(&self, name: &str, singular: &str, kind: &Expression) -> Option<Value> {
        let inner = |name: &str, kind| self.of_type(name, name, kind).unwrap_or_else(|| self.text(name).into());
        let (word, argument) = match kind {
            Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().next()),
            Expression::Variable(word) => (word.as_str(), None),
            _ => return None,
        };
        Some(match (word, argument) {
            ("string", _) => self.text(name).into(),
            ("number", _) => self.text(name).parse::<u32>().unwrap_or(1).into(),
            ("bool", _) => true.into(),
            ("list" | "set", element) => {
                json!([element.map_or_else(|| self.text(singular).into(), |it| inner(singular, it))])
            }
            ("map", element) => {
                json!({ANY_KEY: element.map_or_else(|| self.text(singular).into(), |it| inner(singular, it))})
            }
            ("tuple", Some(Expression::Array(items))) => items.iter().map(|item| inner(singular, item)).collect(),
            ("object", Some(Expression::Object(fields))) => {
                let is_optional = |kind: &Expression| matches!(kind, Expression::FuncCall(call) if call.name.name.as_str() == "optional");
                let required = fields.iter().filter(|(_, kind)| !is_optional(kind.expr()));
                let field = |key: &ObjectKey| match key {
                    ObjectKey::Ident(name) => name.as_str().to_owned(),
                    ObjectKey::Expression(name) => name.as_str().unwrap_or_default().to_owned(),
                };
                required.map(|(key, kind)| (field(key), inner(&field(key), kind.expr()))).collect()
            }
            _ => return None,
        })
    }

    fn by_name(&self, name: &str, singular: &str) -> Value {
        let (first, last) = (name.split('_').next().unwrap_or(name), name.rsplit('_').next().unwrap_or(name));
        match last {
            "tags" | "labels" | "annotations" => json!({ANY_KEY: "made-up"}),
            "ids" | "arns" | "names" | "subnets" | "zones" | "cidrs" | "blocks" | "ips" | "addresses" | "servers"
            | "groups" | "hosts" => {
                json!([self.text(singular)])
            }
            "enabled" => true.into(),
            "count" | "replicas" | "number" => 1.into(),
            _ if ["enable", "create", "is", "use"].contains(&first) => true.into(),
            _ => self.text(name).into(),
        }
    }

    fn text(&self, name: &str) -> String {
        let (name, word) = (name.to_lowercase().replace('-', "_"), &digest(&format!("{} {name}", self.address))[..5]);
        let ends = |ending: &str| name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'));
        let form = BY_NAME.iter().find(|(endings, _)| endings.split('|').any(ends));
        match form {
            Some((_, form)) => form.replace("{}", &format!("made-up-{word}")),
            None if ["replicas", "count"].into_iter().any(ends) => "1".into(),
            None => format!("made-up-{word}"),
        }
    }
}
