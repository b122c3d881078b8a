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
        let out;
        let words = match *self {
            Self::Plan { out: file, refresh, destroy } => {
                out = format!("-out={file}");
                let options = [(!refresh, "-refresh=false"), (destroy, "-destroy")];
                ["plan", format, "-input=false", &out]
                    .into_iter()
                    .chain(options.into_iter().filter_map(|(on, flag)| on.then_some(flag)))
                    .collect()
            }
            Self::PlanOnly { out: file, targets } => {
                out = format!("-out={file}");
                ["plan", format, "-input=false", &out]
                    .into_iter()
                    .chain(targets.iter().flat_map(|it| ["-target", it]))
                    .collect()
            }
            Self::Apply { plan } => vec!["apply", format, "-input=false", plan],
            Self::PlanAndApply { only } => {
                let targets = only.iter().flat_map(|address| ["-target", address]);
                ["apply", format, "-input=false", "-auto-approve", "-refresh=false"]
                    .into_iter()
                    .chain(targets)
                    .collect()
            }
            Self::Schemas => vec!["providers", "schema", "-json"],
            Self::Destroy => vec!["destroy", format, "-input=false", "-auto-approve"],
            Self::Import { address, id } => vec!["import", "-no-color", "-input=false", address, id],
            Self::Forget { addresses } => {
                ["state", "rm", "-no-color"].into_iter().chain(addresses.iter().map(String::as_str)).collect()
            }
            Self::Show { plan } => ["show", "-no-color", "-json"].into_iter().chain(plan).collect(),
        };
        words.into_iter().map(str::to_owned).collect()
    }

    pub fn writes_state(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::PlanAndApply { .. } | Self::Destroy | Self::Import { .. })
    }
}
