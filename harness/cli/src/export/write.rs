//! The steps that go behind the provider's back, as kubectl commands.

use tfconform_base::Result;
use tfconform_format::program::{Configuration, Patch, Write};

use super::{
    script::{Script, cannot, word},
    target::stub,
};

pub fn write(script: &mut Script, configuration: &Configuration, write: &Write, name: &str) -> Result<()> {
    let rendering = script.rendering;
    let manager_flag = |manager: &str| format!("--field-manager {}", word(&rendering.text(manager)));
    let (object, command) = match write {
        Write::Crds(crds) => {
            script.install(crds);
            return Ok(());
        }
        Write::Simulate(_) => return Err(cannot("only the harness's simulated node can follow `simulate`")),
        Write::Webhook(_) => return Err(cannot("only the harness can serve a `webhook`")),
        Write::User(_) => return Err(cannot("only the harness's recorder can act as a `user`")),
        Write::Create { object, manager } => (object.clone(), format!("create {}", manager_flag(manager))),
        Write::Delete(target) => (stub(configuration, target)?, "delete --wait=false".to_owned()),
        Write::Patch { target, patch, status, manager } => {
            let options = format!("{}{}", manager_flag(manager), if *status { " --subresource status" } else { "" });
            let stub = stub(configuration, target)?;
            match patch {
                Patch::Merge(merge) => {
                    let patch = word(&rendering.value(merge).to_string());
                    (stub, format!("patch {options} --type merge --patch {patch}"))
                }
                Patch::Apply(fields) => {
                    let mut object = fields.clone();
                    json_patch::merge(&mut object, &stub);
                    (object, format!("apply --server-side --force-conflicts {options}"))
                }
            }
        }
    };
    let file = script.object_file(name, &object);
    script.say(format!("file {file} | k {command} -f -"));
    Ok(())
}
