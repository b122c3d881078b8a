//! Addresses of resources, and paths inside a copy.

use crate::hcl::Address;

/// The block that an instance comes from: `module.a["x"].b.c[0]` gives `module.a.b.c`.
pub fn without_indexes(address: &str) -> String {
    Address::parse(address).map_or_else(|| address.split('[').next().unwrap_or(address).to_owned(), |it| it.block())
}

/// `path` as seen from `folder`, without `.` or an inner `..`. The root module's folder is the empty path.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// How many folders above the root module a path starts.
pub fn height(path: &str) -> usize {
    path.split('/').take_while(|part| *part == "..").count()
}
