//! The options of `simulate`.

use std::{fmt, time::Duration};

use schemars::JsonSchema;
use serde::Deserialize;

/// How the simulated node treats the run's objects from here on. A key that is left out stays as it was.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Simulate {
    pub name: Option<String>,
    /// When pods start: `ready` at once, `never`, after a delay such as `3s`, or `fail`.
    #[schemars(with = "Option<String>")]
    pub pods: Option<Pace>,
    /// When load balancers and Ingresses get an address: `ready`, `never` or a delay.
    #[schemars(with = "Option<String>")]
    pub addresses: Option<Pace>,
    /// When claims get a volume: `ready`, `never` or a delay.
    #[schemars(with = "Option<String>")]
    pub volumes: Option<Pace>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Pace {
    #[default]
    Ready,
    Never,
    After(Duration),
    /// Only for pods: their containers exit with an error.
    Fail,
}

/// What a run's `simulate` steps have come to so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Paces {
    pub pods: Pace,
    pub addresses: Pace,
    pub volumes: Pace,
}

impl Simulate {
    /// The keys that are set.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, Pace)> {
        let all = [("pods", self.pods), ("addresses", self.addresses), ("volumes", self.volumes)];
        all.into_iter().filter_map(|(key, pace)| Some((key, pace?)))
    }

    pub fn on_top_of(&self, old: Paces) -> Paces {
        Paces {
            pods: self.pods.unwrap_or(old.pods),
            addresses: self.addresses.unwrap_or(old.addresses),
            volumes: self.volumes.unwrap_or(old.volumes),
        }
    }
}

impl TryFrom<String> for Pace {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match (text.as_str(), humantime::parse_duration(&text)) {
            ("ready", _) => Ok(Self::Ready),
            ("never", _) => Ok(Self::Never),
            ("fail", _) => Ok(Self::Fail),
            (_, Ok(Duration::ZERO)) => Ok(Self::Ready),
            (_, Ok(delay)) if delay <= Duration::from_hours(24) => Ok(Self::After(delay)),
            _ => Err(format!("\"{text}\" is not `ready`, `never`, `fail` or a delay of up to a day, such as 3s")),
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => f.write_str("ready"),
            Self::Never => f.write_str("never"),
            Self::Fail => f.write_str("fail"),
            Self::After(delay) => write!(f, "after {}", humantime::format_duration(*delay)),
        }
    }
}
