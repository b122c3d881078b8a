//! What a rehearsal found. This type is also the JSON report, so it only gains fields.

use std::{fmt, path::PathBuf};

use serde::Serialize;
use tfconform_base::exit::Exit;
use tfconform_format::module::{Change, Input, Missing, Place};

use crate::report::FORMAT;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Rehearsal {
    pub format: u32,
    pub answer: Answer,
    pub folder: PathBuf,
    /// The folder that `--changed` names.
    pub changed: Option<PathBuf>,
    /// The engine and each provider with a profile, whether or not it changes.
    pub programs: Vec<Move>,
    pub kubernetes: Option<String>,
    /// How many resource instances the old programs applied.
    pub resources: usize,
    /// Why it is not safe.
    pub risks: Vec<Risk>,
    /// Why there is no answer.
    pub obstacles: Vec<Remark>,
    pub missing: Vec<Input>,
    pub notes: Vec<Remark>,
    /// How the copy differs from the folder.
    pub changes: Vec<Change>,
    pub not_tested: Vec<Change>,
    /// Commands that find the first release with the fault.
    pub bisect: Vec<String>,
    /// Whether the old release's own plan is never empty.
    #[serde(skip)]
    pub never_settled: bool,
}

impl Rehearsal {
    /// One that has no answer yet.
    pub fn new(folder: PathBuf, changed: Option<PathBuf>) -> Self {
        Self { format: FORMAT, folder, changed, ..Self::default() }
    }

    /// Ends it for want of inputs.
    pub fn lacks(&mut self, missing: Missing) {
        self.obstacles.push(Remark::new(missing.to_string()));
        (self.answer, self.missing) = (Answer::BadInput, missing.0);
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Safe,
    NotSafe,
    /// The folder or an input is wrong, or an input is missing.
    BadInput,
    #[default]
    #[serde(rename = "no-answer")]
    Unknown,
}

impl Answer {
    pub fn exit(self) -> Exit {
        match self {
            Self::Safe => Exit::Clean,
            Self::NotSafe => Exit::Findings,
            Self::BadInput => Exit::Usage,
            Self::Unknown => Exit::Error,
        }
    }
}

/// One program, before and after.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Move {
    /// A provider's source, or `engine`.
    pub program: String,
    pub from: String,
    pub to: String,
}

impl Move {
    pub const ENGINE: &str = "engine";

    pub fn is_change(&self) -> bool {
        self.from != self.to
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.program != Self::ENGINE {
            write!(f, "{} ", self.program)?;
        }
        if self.is_change() { write!(f, "{} → {}", self.from, self.to) } else { f.write_str(&self.to) }
    }
}

/// A statement, with the resource and the line that it is about, where it has them.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Remark {
    pub address: Option<String>,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub text: String,
    pub details: Vec<String>,
}

impl Remark {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Such as `a.b (main.tf:3): would be replaced`.
    pub fn headline(&self) -> String {
        match (&self.address, &self.place) {
            (Some(address), Some(place)) => format!("{address} ({place}): {}", self.text),
            (Some(address), None) => format!("{address}: {}", self.text),
            (None, Some(place)) => format!("{place}: {}", self.text),
            (None, None) => self.text.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Risk {
    pub kind: RiskKind,
    /// The source of the provider whose resource it is.
    pub provider: Option<String>,
    #[serde(flatten)]
    pub remark: Remark,
}

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RiskKind {
    Deleted,
    Replaced,
    /// An error, a crash or a call that was never answered.
    Refused,
    Changed,
    NeverSettles,
}
