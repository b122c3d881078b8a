//! What differs between the machines that the harness runs on: which programs conda-forge has for each, and how many
//! jobs fit the limit on open files. The choices are plain functions, so that one machine can test those of all.

use std::{env::consts, fmt, time::Duration};

use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::version::Range;

/// macOS refuses a soft limit above its `OPEN_MAX`, even where the hard limit is "unlimited".
const WANTED_OPEN_FILES: u64 = 10_240;
/// A job holds about 20 pipes and sockets. The rest is a margin for scenarios with many resources.
const FILES_PER_JOB: u64 = 32;
/// For the cluster, downloads and the runtime.
const SHARED_FILES: u64 = 64;

/// An operating system and a processor, by Rust's names for them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
}

impl Platform {
    pub const CURRENT: Self = Self { os: consts::OS, arch: consts::ARCH };

    /// The folder of a conda channel that holds this platform's packages.
    pub fn conda_folder(self) -> Option<&'static str> {
        match (self.os, self.arch) {
            ("linux", "x86_64") => Some("linux-64"),
            ("linux", "aarch64") => Some("linux-aarch64"),
            ("linux", "powerpc64") => Some("linux-ppc64le"),
            ("macos", "x86_64") => Some("osx-64"),
            ("macos", "aarch64") => Some("osx-arm64"),
            _ => None,
        }
    }

    pub fn has_conda_providers(self) -> bool {
        matches!(self.conda_folder(), Some("linux-64" | "osx-64"))
    }

    /// The etcd of a `local` cluster. `None` where conda-forge has no current API server: it stopped building one for
    /// Intel Macs in 2022, and for Linux on Arm in 2024.
    pub fn conda_etcd(self) -> Option<Range> {
        let release = match self.conda_folder()? {
            "linux-64" => "3.4.16",
            // conda-forge's first builds of etcd for Arm.
            "osx-arm64" => "3.7",
            _ => return None,
        };
        Some(release.parse().expect("a valid range"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.os, self.arch) {
            ("linux", "x86_64") => f.write_str("Linux on x86-64"),
            ("linux", "aarch64") => f.write_str("Linux on Arm"),
            ("macos", "x86_64") => f.write_str("macOS on Intel"),
            ("macos", "aarch64") => f.write_str("macOS on Apple silicon"),
            (os, arch) => write!(f, "{os} on {arch}"),
        }
    }
}

/// Raises this process's soft limit on open files as far as is useful and allowed, and returns the limit in force.
pub fn raise_open_file_limit() -> u64 {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE).expect("every Unix has this limit");
    let wanted = hard.min(WANTED_OPEN_FILES);
    if wanted > soft && setrlimit(Resource::RLIMIT_NOFILE, wanted, hard).is_ok() { wanted } else { soft }
}

/// How many jobs can run at once within a limit on open files. It is at least one.
pub fn jobs_within(open_files: u64) -> usize {
    usize::try_from(open_files.saturating_sub(SHARED_FILES) / FILES_PER_JOB).unwrap_or(usize::MAX).max(1)
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// For how long the cores have been idle, all together. `None` but on Linux, and where this process may use only some.
pub fn idle_time() -> Option<Duration> {
    let stat = std::fs::read_to_string("/proc/stat").ok()?;
    let mut lines = stat.lines().take_while(|line| line.starts_with("cpu"));
    let hundredths: u64 = lines.next()?.split_whitespace().nth(4)?.parse().ok()?;
    (lines.count() == cores()).then_some(Duration::from_millis(hundredths * 10))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(0, 1)]
    #[case(256, 6)]
    #[case(1024, 30)]
    #[case(WANTED_OPEN_FILES, 318)]
    fn jobs_fit_the_limit_on_open_files(#[case] limit: u64, #[case] jobs: usize) {
        assert_eq!(jobs_within(limit), jobs);
    }
}
