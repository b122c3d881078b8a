//! Why a provider's process ended, and which call an engine was waiting for, from the stacks that Go prints.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus, sync::LazyLock};

use nix::sys::signal::Signal;
use regex::{Regex, regex};
use serde::{Deserialize, Serialize};

/// How an engine names the binary of a provider that has crashed.
static BINARY: LazyLock<Regex> = LazyLock::new(|| {
    let name = "terraform-provider-([a-z0-9-]+)";
    let pattern = format!(r"Stack trace from the {name}|{name}\S*: (?:panic|fatal error): |exited: .*{name}.* error=");
    Regex::new(&pattern).expect("valid")
});

/// A program gets these from its own faults. Any other signal was sent to it.
const OWN_SIGNALS: [(Signal, &str); 5] = [
    (Signal::SIGSEGV, "segmentation fault"),
    (Signal::SIGABRT, "aborted"),
    (Signal::SIGBUS, "bus error"),
    (Signal::SIGILL, "illegal instruction"),
    (Signal::SIGFPE, "floating point exception"),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProcessEnd {
    /// By its own doing.
    Crashed(Crash),
    /// By something else, or with no sign of why.
    Killed(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// The line of the panic.
    pub line: String,
    /// The first function of the provider's own on the stack, with its file and line.
    pub site: Option<String>,
    /// The local name of the provider, where that is known.
    #[serde(default)]
    pub provider: Option<String>,
}

impl ProcessEnd {
    /// `stderr` is the provider's own, or that of the engine which started it. `status` is known if we started it.
    pub fn of(status: Option<ExitStatus>, stderr: &str) -> Self {
        // How an engine logs the end of a provider that it started.
        let exited = regex!(r#"plugin process exited: .*error="(.*)""#);
        let panic_pattern = regex!(r"(?m)(?:^|provider\S*: )((?:panic|fatal error): .*)$");
        let provider = BINARY.captures(stderr).map(|found| found.extract::<1>().1[0].to_owned());
        if let Some(panic) = panic_pattern.captures(stderr) {
            let (line, stack) = (panic[1].trim().to_owned(), &stderr[panic.get_match().end()..]);
            let is_starved = line.starts_with("fatal error") && line.contains("memory");
            return if is_starved {
                Self::Killed(line)
            } else {
                Self::Crashed(Crash { line, site: site(stack), provider })
            };
        }
        let logged = exited.captures(stderr).map(|found| found[1].to_owned());
        let is_own = match (status.map(|status| status.signal()), &logged) {
            (Some(signal), _) => signal.is_none_or(|signal| OWN_SIGNALS.iter().any(|(own, _)| *own as i32 == signal)),
            (None, Some(how)) => {
                how.starts_with("exit status") || OWN_SIGNALS.iter().any(|(_, name)| how.contains(name))
            }
            (None, None) => false,
        };
        if is_own {
            let line = "the provider's process ended with no panic".into();
            return Self::Crashed(Crash { line, site: None, provider });
        }
        Self::Killed(status.map(|status| status.to_string()).or(logged).unwrap_or("it left no sign of why".into()))
    }

    /// For an engine that panicked. That is the provider's doing only if it sent a value that fits no type.
    pub fn of_engine_panic(stderr: &str) -> Option<Self> {
        // An engine's own panic, while it was decoding a provider's answer. OpenTofu leaves out the word "panic".
        let undecodable =
            regex!(r"(?m)^(?:panic: )?(.+)\ngoroutine \d+ \[running\](?s:.*)/internal/plugin6?\.decodeDynamicValue\(");
        let [cause] = undecodable.captures(stderr)?.extract().1;
        let line = format!("the engine panicked on the provider's answer: {cause}");
        Some(Self::Crashed(Crash { line, site: None, provider: None }))
    }
}

fn site(stack: &str) -> Option<String> {
    // A function, and on the next line its file. An engine's log puts a prefix before each line.
    let frame_pattern = regex!(r"(?m)(?:^| )(\S+/\S+)\(.*\)\n(?:.*: )?\s*(\S+\.go:\d+)");
    let frames: Vec<[&str; 2]> = frame_pattern.captures_iter(stack).map(|frame| frame.extract().1).collect();
    let [function, place] =
        frames.iter().find(|[function, _]| function.contains("terraform-provider-")).or(frames.first())?;
    let file = Vec::from_iter(place.rsplitn(3, '/').take(2));
    Some(format!("{} ({})", function.rsplit('/').next()?, Vec::from_iter(file.into_iter().rev()).join("/")))
}

/// The call to a provider in which an engine's dump of its stacks shows it.
pub fn open_call(dump: &str) -> Option<String> {
    let open_call_pattern =
        regex!(r"(?m)^\S+/(?:plugin6?\.\(\*GRPCProvider\)\.([A-Z]\w+)|go-plugin\.\(\*Client\)\.(Start))\(");
    let call = open_call_pattern.captures(dump)?;
    Some(call.get(1).or(call.get(2))?.as_str().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_placed_at_the_providers_own_first_frame() {
        let stderr = "panic: oh\n\ngoroutine 1 [running]:\ngithub.com/x/cty.List(0x1)\n\t/m/cty/list.go:3 +0x1\n\
            github.com/x/terraform-provider-k/k.expand({0x1, 0x2})\n\t/src/k/pod.go:12 +0x2\n";
        let site = Some("k.expand (k/pod.go:12)".into());
        assert_eq!(
            ProcessEnd::of(None, stderr),
            ProcessEnd::Crashed(Crash { line: "panic: oh".into(), site, provider: None })
        );
    }

    #[test]
    fn only_a_programs_own_end_is_a_crash() {
        let crashed = |status: Option<i32>, log| {
            matches!(ProcessEnd::of(status.map(ExitStatus::from_raw), log), ProcessEnd::Crashed(_))
        };
        assert!(crashed(Some(1 << 8), "") && crashed(Some(11), ""));
        assert!(crashed(None, "plugin process exited: id=1 error=\"exit status 1\""));
        assert!(!crashed(Some(9), "") && !crashed(None, "plugin process exited: id=1 error=\"signal: killed\""));
        assert!(!crashed(None, "") && !crashed(Some(2 << 8), "fatal error: runtime: out of memory"));
    }

    #[test]
    fn an_engines_panic_is_the_providers_only_while_its_answer_is_decoded() {
        let end = |frame| {
            ProcessEnd::of_engine_panic(&format!(
                "CRASH\n\npanic: bad\ngoroutine 7 [running]:\nx/internal/{frame}(0x0)\n"
            ))
        };
        assert!(end("plugin6.decodeDynamicValue").is_some());
        assert_eq!(end("command.Run"), None);
    }
}
