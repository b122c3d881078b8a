//! The API server dials nothing.

use std::{io::ErrorKind, net::TcpListener, process::Command};

use crate::{
    decoys::calls_to,
    support::{Finished, Project, kept_folder},
};

#[test]
fn no_webhook_and_no_api_service_is_called_even_after_keep() {
    let (project, decoy) = (Project::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    project.scenario("calls", &calls_to(decoy.local_addr().unwrap().port()));
    let folder = kept_folder(project.run("--keep").1.is("calls", "pass"));

    let object = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: later, labels: {hook: url}}";
    let mut kubectl = Command::new(project.package("kubernetes-client@1.34.3").join("bin/kubectl"));
    kubectl.env_clear().env("HOME", project.path("")).env("KUBECONFIG", folder.join("../kubeconfig"));
    kubectl.args(["create", "--validate=false", "--filename"]).arg(project.write("later.yaml", object));
    Finished::of(&mut kubectl).exits(1).says("egress.sock");

    decoy.set_nonblocking(true).unwrap();
    assert_eq!(decoy.accept().unwrap_err().kind(), ErrorKind::WouldBlock, "the decoy got a connection");
}
