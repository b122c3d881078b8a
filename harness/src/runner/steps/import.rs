//! `import` and `forget`.

use super::engine::Allowance;
use crate::{
    engine::Command,
    runner::run::{Flow, Run},
    scenario::{Check, Forget, Import, Via},
};

impl Run<'_> {
    pub async fn import(&mut self, import: &Import) -> Flow {
        let block = self.rendering().import(import, &self.configuration)?;
        if import.via == Via::Block {
            self.imports.push(block);
            return Ok(());
        }
        self.stage_files(&self.configuration.clone())?;
        let reply = self.command(Command::Import { address: &block.address, id: &block.id }).await?;
        self.tell(&reply);
        let allowance =
            Allowance { error: import.error.as_deref(), may_error: import.may_error.as_deref(), may_fail: false };
        self.settle(&reply, allowance, Check::Succeeds).await?;
        let unmet = self.unmet(&reply, import.error.as_deref(), None);
        self.judge(Check::Expectation, &[], unmet)
    }

    pub async fn forget(&mut self, forget: &Forget) -> Flow {
        self.stage_files(&self.configuration.clone())?;
        let reply = self.command(Command::Forget { address: &self.rendering().address(&forget.resource) }).await?;
        self.tell(&reply);
        self.settle(&reply, Allowance::default(), Check::Succeeds).await.map(drop)
    }
}
