//! The binary carries the suite, so a file added to it must rebuild the binary.

fn main() {
    for folder in ["scenarios", "crds", "snapshots"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
