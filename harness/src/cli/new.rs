//! `tfconform new`.

use crate::{
    error::{Error, Result},
    exit::Exit,
};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub async fn run(_: Args) -> Result<Exit> {
    Err(Error::Usage("not built yet".into()))
}
