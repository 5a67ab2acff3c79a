//! Stands in for `view` until pictures can be drawn.

use anyhow::{Result, bail};
use hashlife::{Control, Pattern, Rect};

use crate::context::Context;
use crate::output::Output;

pub const PICTURE_KINDS: &[&str] = &[];
#[derive(Clone, Copy)]
pub enum Medium {
    Console,
}
impl Medium {
    pub fn from_extension(_: &str) -> Option<Self> {
        None
    }
}
pub enum Canvas {}
impl Canvas {
    pub fn write(&mut self, _: &Pattern, _: &mut dyn std::io::Write, _: &Control) -> Result<()> {
        match *self {}
    }
    pub fn print(&mut self, _: &Pattern, _: &Control) -> Result<()> {
        match *self {}
    }
}
#[derive(clap::Args, Default)]
pub struct ViewArgs {}
impl ViewArgs {
    pub fn check(&self, _: Medium) -> Result<()> {
        bail!("no pictures yet")
    }
    pub fn has_viewport(&self) -> bool {
        false
    }
    pub fn canvas(&self, _: Medium, _: Option<Rect>, _: &Context) -> Result<Canvas> {
        bail!("no pictures yet")
    }
    pub fn save(&self, _: &Pattern, _: &Output, _: &Context) -> Result<()> {
        bail!("no pictures yet")
    }
    pub fn show(&self, _: &Pattern, _: &Context) -> Result<()> {
        bail!("no pictures yet")
    }
}
