//! Turns the protobuf that typed clients send into JSON.
//!
//! The names of the fields come from the provider's own binary: client-go carries a compressed descriptor of each of
//! its `.proto` files. So they fit the release that wrote the message. No verdict depends on this.

use std::{collections::HashMap, io::Read, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use serde_json::{Map, Value};

pub const MAGIC: &[u8] = b"k8s\0";
/// The header that Go's generator gives each descriptor.
const GZIP_HEADER: &str = r"(?-u)\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\xff";
/// Go embeds these structs, so in JSON their fields stand one level higher.
const INLINE: [&str; 8] = [
    "volumeSource",
    "persistentVolumeSource",
    "localObjectReference",
    "handler",
    "ingressRuleValue",
    "ephemeralContainerCommon",
    "ruleWithOperations",
    "rule",
];
const BOOL: u64 = 8;
const MESSAGE: u64 = 11;
const BYTES: u64 = 12;
const REPEATED: u64 = 3;
const MAX_DEPTH: usize = 100;

/// The fields of each message by their numbers, under its full name, such as `.k8s.io.api.core.v1.Pod`.
#[derive(Default)]
pub struct Messages(HashMap<String, HashMap<u32, Field>>);

struct Field {
    name: String,
    repeated: bool,
    kind: u64,
    message: String,
}

enum Wire<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl Messages {
    /// A binary that cannot be read, or that has no descriptors, knows no messages.
    pub fn of_binary(path: &Path) -> Self {
        let (binary, mut messages) = (std::fs::read(path).unwrap_or_default(), Self::default());
        for header in regex::bytes::Regex::new(GZIP_HEADER).expect("valid").find_iter(&binary) {
            let mut file = Vec::new();
            let inflated = flate2::read::GzDecoder::new(&binary[header.start()..]).take(1 << 22).read_to_end(&mut file);
            if inflated.is_ok() && text(&file, 1).starts_with("k8s.io/") {
                messages.add(&format!(".{}", text(&file, 2)), &file, 4);
            }
        }
        messages
    }

    /// Adds the messages that stand in field `number` of a file's or a message's descriptor.
    fn add(&mut self, scope: &str, descriptor: &[u8], number: u32) {
        for message in repeated(descriptor, number) {
            let name = format!("{scope}.{}", text(message, 1));
            let describe = |field| {
                let (repeated, kind) = (integer(field, 4) == REPEATED, integer(field, 5));
                (integer(field, 3) as u32, Field { name: text(field, 1), repeated, kind, message: text(field, 6) })
            };
            self.add(&name, message, 3);
            self.0.insert(name, repeated(message, 2).map(describe).collect());
        }
    }

    /// `None` if it is not protobuf, or is of a kind that the binary does not describe.
    pub fn decode(&self, sent: &[u8]) -> Option<Value> {
        let (about, object) = envelope(sent)?;
        let (api_version, kind) = (text(about, 1), text(about, 2));
        let (group, version) = api_version.split_once('/').unwrap_or(("core", &api_version));
        let own = format!(".{}.{version}.{kind}", group.split('.').next()?);
        let name =
            [own, format!(".meta.v1.{kind}")].iter().find_map(|end| self.0.keys().find(|name| name.ends_with(end)))?;
        let mut whole = Map::from_iter([("apiVersion".into(), api_version.into()), ("kind".into(), kind.into())]);
        whole.extend(self.message(name, object, 0).as_object()?.clone());
        Some(whole.into())
    }

    fn message(&self, name: &str, bytes: &[u8], depth: usize) -> Value {
        let Some(known) = self.0.get(name).filter(|_| depth < MAX_DEPTH) else { return Value::Null };
        let mut map = Map::new();
        for (field, wire) in fields(bytes).filter_map(|(number, wire)| Some((known.get(&number)?, wire))) {
            let value = match (wire, field.kind) {
                (Wire::Number(number), BOOL) => (number != 0).into(),
                (Wire::Number(number), _) => number.cast_signed().into(),
                (Wire::Bytes(bytes), MESSAGE) => self.message(&field.message, bytes, depth + 1),
                (Wire::Bytes(bytes), BYTES) => BASE64_STANDARD.encode(bytes).into(),
                (Wire::Bytes(bytes), _) => String::from_utf8_lossy(bytes).into(),
            };
            match value {
                entry if field.message.ends_with("Entry") && entry["key"].is_string() => {
                    let value = entry.get("value").cloned().unwrap_or("".into());
                    map.entry(&field.name).or_insert(Value::Null)[entry["key"].as_str().unwrap_or_default()] = value;
                }
                item if field.repeated => {
                    let list = map.entry(&field.name).or_insert(Value::Array(Vec::new()));
                    list.as_array_mut().expect("a list").push(item);
                }
                Value::Object(inner) if INLINE.contains(&field.name.as_str()) => map.extend(inner),
                // Protobuf spells out each empty text, which JSON leaves out.
                value if value.is_null() || value == "" => {}
                value => drop(map.insert(field.name.clone(), value)),
            }
        }
        let mut message = Value::from(map);
        match name.rsplit('.').next().unwrap_or_default() {
            "Quantity" => message["string"].take(),
            "IntOrString" => message[if message["type"] == 0 { "intVal" } else { "strVal" }.to_owned()].clone(),
            "Time" | "MicroTime" => {
                message["seconds"].as_u64().filter(|seconds| *seconds < 1 << 37).map_or(Value::Null, |seconds| {
                    humantime::format_rfc3339(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds))
                        .to_string()
                        .into()
                })
            }
            "FieldsV1" | "RawExtension" => {
                field(bytes, 1).and_then(|raw| serde_json::from_slice(raw).ok()).unwrap_or_default()
            }
            _ => message,
        }
    }
}

/// The API version and kind, and the object, that a body wraps.
pub fn envelope(sent: &[u8]) -> Option<(&[u8], &[u8])> {
    let envelope = sent.strip_prefix(MAGIC)?;
    Some((field(envelope, 1)?, field(envelope, 2)?))
}

/// It stops at the first that is malformed.
fn fields(mut bytes: &[u8]) -> impl Iterator<Item = (u32, Wire<'_>)> {
    std::iter::from_fn(move || {
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        let mut value = bytes;
        skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?;
        let first = decode_varint(&mut value).unwrap_or_default();
        let is_bytes = wire_type == WireType::LengthDelimited;
        Some((number, if is_bytes { Wire::Bytes(&value[..first as usize]) } else { Wire::Number(first) }))
    })
}

fn repeated(message: &[u8], wanted: u32) -> impl Iterator<Item = &[u8]> {
    fields(message).filter_map(move |(number, wire)| match wire {
        Wire::Bytes(bytes) if number == wanted => Some(bytes),
        _ => None,
    })
}

pub fn field(message: &[u8], number: u32) -> Option<&[u8]> {
    repeated(message, number).last()
}

fn text(message: &[u8], number: u32) -> String {
    String::from_utf8_lossy(field(message, number).unwrap_or_default()).into_owned()
}

fn integer(message: &[u8], wanted: u32) -> u64 {
    let found = fields(message).find(|(number, _)| *number == wanted);
    if let Some((_, Wire::Number(value))) = found { value } else { 0 }
}
