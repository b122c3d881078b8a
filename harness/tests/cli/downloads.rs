//! The cache and the channel. A loopback channel stands in for faults that conda-forge will not produce on demand.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Command, Stdio},
    sync::{Arc, Mutex},
};

use rstest::rstest;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde::Serialize;
use serde_bytes::ByteBuf;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{CONFIG_MAP, Finished, Project};

const ARCHIVE: &str = "tool-1.0.0-0.tar.bz2";
const ENTRY: &str = "deep/down/cache/packages/tool/1.0.0";
const RECORD: &str = ".tfconform-files.json";

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

/// A package with one file, which holds `tool`.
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

fn index_of(archive: &[u8]) -> Value {
    let record = json!({"name": "tool", "version": "1.0.0", "build_number": 0, "size": archive.len(), "sha256": checksum(archive)});
    json!({"packages": {ARCHIVE: record}})
}

/// A channel that lists `listed`, promises as many bytes, and sends `served`.
fn channel(listed: &[u8], served: Vec<u8>) -> String {
    let index = index_of(listed).to_string().into_bytes();
    serve([("repodata.json".into(), (index.len(), index)), (ARCHIVE.into(), (listed.len(), served))].into()).0
}

/// Serves files by their path below the platform's folder, each with the length to promise. Returns
/// the channel's address, and a log of each answer's status and file.
fn serve(files: HashMap<String, (usize, Vec<u8>)>) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/channel", listener.local_addr().unwrap());
    let log = Arc::new(Mutex::new(Vec::new()));
    let answers = log.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let path = head.first().and_then(|line| line.split(' ').nth(1)?.splitn(4, '/').nth(3)).unwrap_or_default();
            let (status, length, body) = match files.get(path) {
                Some(_) if head.iter().any(|line| line == "if-none-match: \"1\"") => (304, 0, &[][..]),
                Some((length, body)) => (200, *length, &body[..]),
                None => (404, 0, &[][..]),
            };
            answers.lock().unwrap().push(format!("{status} {path}"));
            let headers = format!("Content-Length: {length}\r\nETag: \"1\"\r\nConnection: close");
            let _ = write!(stream, "HTTP/1.1 {status} -\r\n{headers}\r\n\r\n").and_then(|()| stream.write_all(body));
        }
    });
    (address, log)
}

/// A channel that takes each connection and closes it.
fn dead_channel() -> String {
    let dead = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://user:password@{}/channel", dead.local_addr().unwrap());
    std::thread::spawn(move || dead.incoming().for_each(drop));
    address
}

fn fetch(project: &Project, channel: &str) -> Finished {
    Finished::of(&mut with_own_cache(project, "cache fetch tool@1.0.0", channel))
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
    let fetch = |served| fetch(&project, &channel(&good, served));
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
fn cleaning_a_shared_folder_leaves_the_users_files_that_have_our_names() {
    let (project, good) = (Project::new(), archive("bin/tool"));
    let own = ["packages/app/1.2.3/main.js", "packages/tool/notes", "index/app.json", "index/repodata/x", "index/lock"];
    let own = own.map(|path| project.write(&format!("deep/down/cache/{path}"), "mine"));
    fetch(&project, &channel(&good, good.clone())).exits(0);
    Finished::of(&mut with_own_cache(&project, "cache clean", "unused")).exits(0);
    assert!(!project.path(ENTRY).exists());
    assert_eq!(own.map(|path| fs::read_to_string(path).unwrap()), ["mine"; 5]);
}

#[test]
fn a_cold_cache_with_no_network_says_what_it_needs() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    let finished = Finished::of(&mut with_own_cache(&project, "run --json report.json", &dead_channel()));
    finished.exits(3).says("is not in the cache").says("takes the network");
    assert!(!finished.text.contains("password"));
    assert_eq!(project.json("report.json")["results"][0]["verdict"], "error");
}

#[test]
fn a_sharded_index_is_preferred_and_is_not_downloaded_twice() {
    #[derive(Serialize)]
    struct Table {
        info: Value,
        shards: BTreeMap<&'static str, ByteBuf>,
    }
    let (project, good) = (Project::new(), archive("bin/tool"));
    let shard = zstd(&rmp_serde::to_vec(&index_of(&good)).unwrap());
    let shard_path = format!("shards/{}.msgpack.zst", checksum(&shard));
    let table = Table {
        info: json!({"subdir": "any", "base_url": "archives", "shards_base_url": "./shards/", "created_at": null}),
        shards: [("tool", Sha256::digest(&shard).to_vec().into())].into(),
    };
    let (table_path, table) = ("repodata_shards.msgpack.zst", zstd(&rmp_serde::to_vec_named(&table).unwrap()));
    let files = [(table_path.into(), table), (shard_path.clone(), shard), (format!("archives/{ARCHIVE}"), good)];
    let (channel, log) = serve(files.map(|(path, bytes)| (path, (bytes.len(), bytes))).into());
    let fetch_asks_for_the_table = |status: u16| {
        fetch(&project, &channel).exits(0);
        let expected =
            [format!("{status} {table_path}"), format!("200 {shard_path}"), format!("200 archives/{ARCHIVE}")];
        assert_eq!(std::mem::take(&mut *log.lock().unwrap()), expected);
        fs::remove_dir_all(project.path(ENTRY)).unwrap();
    };
    fetch_asks_for_the_table(200);
    fetch_asks_for_the_table(304);

    let copy = fs::read_dir(project.path("deep/down/cache/index/repodata")).unwrap().next().unwrap().unwrap().path();
    fs::write(&copy, fs::read(&copy).unwrap().split_last().unwrap().1).unwrap();
    fetch_asks_for_the_table(200);
}

/// Changes a file and leaves its size and its time of modification as they were.
fn change_quietly(entry: &Path) {
    let mut file = fs::File::options().write(true).open(entry.join("bin/tool")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all(b"fool").and_then(|()| file.set_modified(modified)).unwrap();
}

#[rstest]
#[case::cut(|entry: &Path| fs::write(entry.join("bin/tool"), "to").unwrap(), "bin/tool was cut short or changed")]
#[case::changed(change_quietly, "bin/tool was cut short or changed")]
#[case::removed(|entry: &Path| fs::remove_file(entry.join("bin/tool")).unwrap(), "bin/tool is missing")]
#[case::added(|entry: &Path| fs::write(entry.join("bin/other"), "").unwrap(), "bin/other was added")]
#[case::not_executable(|entry: &Path| fs::set_permissions(entry.join("bin/tool"), PermissionsExt::from_mode(0o644)).unwrap(), "bin/tool")]
#[case::record(|entry: &Path| fs::write(entry.join(RECORD), "{").unwrap(), RECORD)]
#[case::no_record(|entry: &Path| fs::remove_file(entry.join(RECORD)).unwrap(), RECORD)]
fn a_damaged_entry_is_fetched_again_or_is_an_error_that_names_it(#[case] damage: fn(&Path), #[case] cause: &str) {
    let (project, good) = (Project::new(), archive("bin/tool"));
    let channel = channel(&good, good.clone());
    fetch(&project, &channel).exits(0);
    project.write(&format!("{ENTRY}/.DS_Store"), "");
    fetch(&project, &dead_channel()).exits(0);

    damage(&project.path(ENTRY));
    fetch(&project, &dead_channel()).exits(3).says(&format!("{ENTRY} is damaged")).says(cause);
    fetch(&project, &channel).exits(0).says(cause).says("fetched again");
    assert_eq!(project.read(&format!("{ENTRY}/bin/tool")), "tool");
    fetch(&project, &dead_channel()).exits(0);
}

#[test]
fn a_damaged_provider_gets_no_verdict() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    let (cache, packages) = (project.warm_cache(), project.path("deep/down/cache/packages"));
    let provider = packages.join("terraform-provider-kubernetes");
    fs::create_dir_all(&provider).unwrap();
    for package in ["etcd", "kubernetes-server", "opentofu"] {
        std::os::unix::fs::symlink(cache.join("packages").join(package), packages.join(package)).unwrap();
    }
    Finished::of(
        Command::new("cp").arg("-R").arg(project.package("terraform-provider-kubernetes@3.1.0")).arg(provider),
    )
    .exits(0);
    let binary = packages.join(project.provider("3.1.0").strip_prefix(cache.join("packages")).unwrap());
    fs::File::options().write(true).open(binary).unwrap().set_len(1 << 20).unwrap();

    Finished::of(&mut with_own_cache(&project, "run --json report.json", &dead_channel()))
        .exits(3)
        .says("terraform-provider-kubernetes/3.1.0 is damaged");
    assert_eq!(project.json("report.json")["results"][0]["verdict"], "error");
}

#[test]
fn with_no_package_named_fetch_gets_what_a_default_run_needs() {
    let project = Project::new();
    let finished = project.tfconform("cache fetch");
    let packages = finished.exits(0).stdout.lines().map(|folder| folder.rsplit('/').nth(1).unwrap());
    assert_eq!(
        packages.collect::<Vec<_>>(),
        ["opentofu", "etcd", "kubernetes-server", "terraform-provider-kubernetes"]
    );
    project.tfconform("cache fetch ../index").exits(2).says("cannot name a package");
}
