//! What a rehearsal found. This type is also the JSON report, so it only gains fields.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::Serialize;
use tfconform_base::Exit;
use tfconform_format::module::{Alteration, Input, MadeUp, Missing, Place};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Rehearsal {
    pub format: u32,
    pub answer: Answer,
    pub folder: PathBuf,
    /// The folder that `--changed` names.
    pub changed: Option<PathBuf>,
    /// The git revision that `--base` names.
    pub base: Option<String>,
    pub workspace: String,
    /// The engine and each provider with a profile, whether or not it changes.
    pub programs: Vec<Move>,
    pub kubernetes: Option<String>,
    /// How many resource instances the old programs applied. `tested` says the same.
    pub resources: usize,
    pub tested: usize,
    /// The resources that are a part of what moves, and that did not run.
    pub untested: Vec<Remark>,
    /// Why it is not safe.
    pub risks: Vec<Risk>,
    /// What a person must read, beside `untested`.
    pub review: Vec<Remark>,
    /// Why there is no answer.
    pub obstacles: Vec<Remark>,
    pub missing: Vec<Input>,
    pub notes: Vec<Remark>,
    /// Those that only the new side warns of. Their details name the blocks.
    pub deprecations: Vec<Remark>,
    pub known_bugs: Vec<MovedBug>,
    /// The inputs and objects that nobody gave.
    pub made_up: Vec<Remark>,
    /// How the copy differs from the folder.
    pub changes: Vec<Alteration>,
    pub not_tested: Vec<Alteration>,
    /// Commands that find the first release with the fault.
    pub bisect: Vec<String>,
    /// For `--newest-safe`.
    pub newest_safe: Vec<NewestSafe>,
}

/// A known bug of a type that the folder uses, which only one of the two releases has.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MovedBug {
    /// The id of its scenario.
    pub scenario: String,
    pub provider: String,
    /// `brings` or `mends`.
    pub change: &'static str,
    /// What a correct provider does.
    pub description: String,
    pub workaround: Option<String>,
    /// Whether a failure of this rehearsal has its message, and the failing block fits no other bug as well.
    pub was_seen: bool,
    /// Whether a failure has its message, and the block neither shows this cause nor rules it out.
    pub may_be_seen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NewestSafe {
    pub provider: String,
    /// `None` if no newer release is safe.
    pub release: Option<String>,
}

impl Rehearsal {
    /// Shows `name` in the place of a temporary folder's path.
    pub fn rename_folder(&mut self, folder: &Path, name: &str) {
        let prefix = format!("{}/", folder.display());
        let rename = |place: &mut Place| place.file = place.file.to_string_lossy().replace(&prefix, name).into();
        let Self { risks, review, untested, obstacles, notes, made_up, changes, not_tested, missing, .. } = self;
        let others = [review, untested, obstacles, notes, made_up].into_iter().flatten();
        for remark in risks.iter_mut().map(|risk| &mut risk.remark).chain(others) {
            remark.place.iter_mut().for_each(rename);
            remark.details.iter_mut().chain([&mut remark.text]).for_each(|text| *text = text.replace(&prefix, name));
        }
        changes.iter_mut().chain(not_tested).flat_map(|it| &mut it.place).for_each(rename);
        missing.iter_mut().for_each(|input| rename(&mut input.place));
    }

    pub fn list_made_up(&mut self, input: &MadeUp) {
        let remark = |text: String| Remark::at(&input.address, &input.place, text);
        self.made_up.push(remark(input.value.to_string()));
        if input.decides_instances {
            let flags =
                if input.address.starts_with("var.") { "--var or --var-file" } else { "--stand-ins or --state" };
            self.review
                .push(remark(format!("was made up, and decides how many instances there are; give it with {flags}")));
            if self.answer == Answer::Safe {
                self.answer = Answer::Review;
            }
        }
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
    /// Nothing broke, but a person must read on.
    Review,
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
            Self::Review => Exit::Review,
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

    /// About what stands at this place.
    pub fn at(address: &str, place: &Place, text: impl Into<String>) -> Self {
        Self { address: Some(address.to_owned()), place: Some(place.clone()), ..Self::new(text) }
    }

    /// The headline and the details, each on its line.
    pub fn whole(&self) -> String {
        [&[self.headline()], &self.details[..]].concat().join("\n")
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
    /// An output changes, or a value that a foreign block reads.
    OutputChanged,
    NeverSettles,
    /// By a version constraint, or by a block that the new engine does not accept.
    RuledOut,
}
