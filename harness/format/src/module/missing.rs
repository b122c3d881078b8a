//! The inputs that a module lacks, as one message and as a file to fill in.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Place, stand_ins::PLACEHOLDER, syntax::Step};
use crate::yaml;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Missing(pub Vec<Input>);

/// A variable, or the stand-in of something foreign.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// `var.name` for a variable.
    pub address: String,
    #[serde(flatten)]
    pub place: Place,
    /// The value to fill in, in the shape in which it is used.
    #[serde(skip)]
    pub form: Value,
    /// `false` where `count` or `for_each` may give the block no instance, which only the engine can tell.
    #[serde(skip)]
    pub is_certain: bool,
}

impl Missing {
    /// The file that `rehearse --stand-ins` takes.
    pub fn file(&self) -> String {
        yaml::write(&self.0.iter().map(|input| (input.address.clone(), input.form.clone())).collect())
    }

    /// The same as keys of a scenario.
    pub fn scenario_keys(&self) -> String {
        let mut keys = Value::Null;
        for Input { address, form, .. } in &self.0 {
            match address.strip_prefix("var.") {
                Some(name) => keys["variables"][name] = form.clone(),
                None => keys["stand_ins"][address] = form.clone(),
            }
        }
        yaml::write(&keys).trim_end().to_owned()
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            1 => f.write_str("an input is missing:")?,
            count => write!(f, "{count} inputs are missing:")?,
        }
        for Input { address, place, form, is_certain } in &self.0 {
            write!(f, "\n  {place}: {address} needs ")?;
            let attributes: Vec<&str> = form.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
            match attributes.join(", ") {
                _ if address.starts_with("var.") => f.write_str("a value")?,
                none if none.is_empty() => f.write_str("a stand-in")?,
                attributes => write!(f, "a stand-in with {attributes}")?,
            }
            if !is_certain {
                f.write_str(", unless it has no instance")?;
            }
        }
        Ok(())
    }
}

/// An object that has something at each of these paths.
pub fn form(paths: &BTreeSet<&[Step]>) -> Value {
    let mut form = json!({});
    for path in paths.iter().filter(|path| matches!(path.first(), Some(Step::Name(_) | Step::Key(_)))) {
        let mut inner = &mut form;
        for step in *path {
            inner = match step {
                Step::Name(key) | Step::Key(key) => {
                    *inner = if inner.is_object() { inner.take() } else { json!({}) };
                    &mut inner[key]
                }
                Step::Index => {
                    *inner = if inner.is_array() { inner.take() } else { json!([null]) };
                    &mut inner[0]
                }
            };
        }
        if inner.is_null() {
            *inner = PLACEHOLDER.into();
        }
    }
    form
}
