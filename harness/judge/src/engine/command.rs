//! The commands that the harness gives to an engine.

/// What the harness asks of an engine.
#[derive(Debug, Clone, Copy)]
pub enum Command<'a> {
    Plan {
        out: &'a str,
        refresh: bool,
        destroy: bool,
    },
    /// Plans these resources, and those that they depend on.
    PlanOnly {
        out: &'a str,
        targets: &'a [String],
    },
    Apply {
        plan: &'a str,
    },
    /// Plans and applies in one command, with no refresh. If `only` has addresses, they are its targets.
    PlanAndApply {
        only: &'a [String],
    },
    Destroy,
    /// The schemas of the providers.
    Schemas,
    Import {
        address: &'a str,
        id: &'a str,
    },
    Forget {
        addresses: &'a [String],
    },
    /// A saved plan, or with `None` the state.
    Show {
        plan: Option<&'a str>,
    },
}

impl Command<'_> {
    /// With `json` false these are the words that a person would type.
    pub fn arguments(&self, json: bool) -> Vec<String> {
        let format = if json { "-json" } else { "-no-color" };
        let start: &[&str] = match *self {
            Self::Plan { out, .. } | Self::PlanOnly { out, .. } => {
                &["plan", format, "-input=false", &format!("-out={out}")]
            }
            Self::Apply { plan } => &["apply", format, "-input=false", plan],
            Self::PlanAndApply { .. } => &["apply", format, "-input=false", "-auto-approve", "-refresh=false"],
            Self::Schemas => &["providers", "schema", "-json"],
            Self::Destroy => &["destroy", format, "-input=false", "-auto-approve"],
            Self::Import { address, id } => &["import", "-no-color", "-input=false", address, id],
            Self::Forget { .. } => &["state", "rm", "-no-color"],
            Self::Show { .. } => &["show", "-no-color", "-json"],
        };
        let rest: Vec<&str> = match *self {
            Self::Plan { refresh, destroy, .. } => {
                (!refresh).then_some("-refresh=false").into_iter().chain(destroy.then_some("-destroy")).collect()
            }
            Self::PlanOnly { targets, .. } | Self::PlanAndApply { only: targets } => {
                targets.iter().flat_map(|address| ["-target", address]).collect()
            }
            Self::Forget { addresses } => addresses.iter().map(String::as_str).collect(),
            Self::Show { plan } => Vec::from_iter(plan),
            _ => Vec::new(),
        };
        [start, &rest].concat().into_iter().map(str::to_owned).collect()
    }

    pub fn writes_state(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::PlanAndApply { .. } | Self::Destroy | Self::Import { .. })
    }
}
