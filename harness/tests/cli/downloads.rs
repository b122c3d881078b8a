//! The cache and the channel. A loopback channel stands in for faults that conda-forge will not produce on demand.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::{Command, Stdio},
};

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{CONFIG_MAP, Finished, Project};

const ARCHIVE: &str = "tool-1.0.0-0.tar.bz2";

fn archive(entry: &str) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    // The setter would refuse the very paths that are to be tried.
    header.as_old_mut().name[..entry.len()].copy_from_slice(entry.as_bytes());
    header.set_size(4);
    header.set_mode(0o755);
    header.set_cksum();
    let mut builder = tar::Builder::new(bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast()));
    builder.append(&header, &b"tool"[..]).unwrap();
    builder.into_inner().unwrap().finish().unwrap()
}

/// A channel that lists `listed`, promises as many bytes, and sends `served`.
fn channel(listed: &[u8], served: Vec<u8>) -> String {
    let record = json!({"name": "tool", "version": "1.0.0", "build": "0", "build_number": 0, "depends": [], "size": listed.len(), "sha256": hex::encode(Sha256::digest(listed))});
    let (index, promised) = (json!({"packages": {ARCHIVE: record}}).to_string(), listed.len());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/channel", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let (status, length, body) = match head.first().and_then(|line| line.split(' ').nth(1)?.rsplit('/').next())
            {
                Some("repodata.json") => (200, index.len(), index.as_bytes()),
                Some(ARCHIVE) => (200, promised, &served[..]),
                _ => (404, 0, &[][..]),
            };
            let _ = write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n")
                .and_then(|()| stream.write_all(body));
        }
    });
    address
}

fn with_own_cache(project: &Project, arguments: &str, channel: &str) -> Command {
    let mut command = project.command(arguments);
    command
        .env("TFCONFORM_CACHE", project.path("deep/down/cache"))
        .env("TFCONFORM_CHANNEL", channel)
        .env("NO_PROXY", "127.0.0.1");
    command
}

fn files_called(project: &Project, name: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(project.path(""))
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file() && file.file_name() == name);
    files.map(|file| file.path().strip_prefix(project.path("")).unwrap().display().to_string()).collect()
}

#[test]
fn a_bad_download_is_an_error_and_leaves_the_cache_whole() {
    let (project, good) = (Project::new(), archive("bin/tool"));
    let fetch = |served| Finished::of(&mut with_own_cache(&project, "cache fetch tool@1.0.0", &channel(&good, served)));
    fetch(good[..20].to_vec()).exits(3).says("was cut short");
    fetch(good.iter().map(|byte| !byte).collect()).exits(3).says("but the channel lists");
    assert!(!project.path("deep/down/cache/packages/tool/1.0.0").exists());
    fetch(good.clone()).exits(0);
    assert_eq!(files_called(&project, "tool"), ["deep/down/cache/packages/tool/1.0.0/bin/tool"]);
}

#[test]
fn an_archive_cannot_leave_the_cache() {
    let project = Project::new();
    for entry in ["../../../../escaped".to_owned(), project.path("escaped").display().to_string()] {
        let hostile = archive(&entry);
        Finished::of(&mut with_own_cache(&project, "cache fetch tool@1.0.0", &channel(&hostile, hostile.clone())))
            .says("fetching tool");
        assert!(files_called(&project, "escaped").iter().all(|path| path.contains("packages/tool/1.0.0/")));
        Finished::of(&mut with_own_cache(&project, "cache clean", "unused")).exits(0);
    }
}

#[test]
fn two_harnesses_share_one_download_which_can_be_shown_and_cleaned() {
    let (project, good) = (Project::new(), archive("bin/tool"));
    let channel = channel(&good, good.clone());
    let start = || {
        with_own_cache(&project, "cache fetch tool@1.0.0", &channel)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let both = [start(), start()].map(|child| Finished::from(child.wait_with_output().unwrap()));
    assert_eq!(both.iter().filter(|finished| finished.exits(0).text.contains("fetching")).count(), 1);

    project.write("deep/down/cache/the user's own", "");
    Finished::of(&mut with_own_cache(&project, "cache", &channel)).exits(0).says("tool 1.0.0");
    Finished::of(&mut with_own_cache(&project, "cache clean", &channel)).exits(0);
    assert_eq!(fs::read_dir(project.path("deep/down/cache")).unwrap().count(), 1);
}

#[test]
fn a_cold_cache_with_no_network_says_what_it_needs() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    // It takes each connection and closes it.
    let dead = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/channel", dead.local_addr().unwrap());
    std::thread::spawn(move || dead.incoming().for_each(drop));
    Finished::of(&mut with_own_cache(&project, "run --json report.json", &address))
        .exits(3)
        .says("is not in the cache")
        .says("takes the network");
    assert_eq!(project.json("report.json")["results"][0]["verdict"], "error");
}
