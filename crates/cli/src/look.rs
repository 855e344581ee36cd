//! The flags that say how `run` draws its pictures and films.

use clap::Args;
use dihedra_core::error::{Error, Result};
use dihedra_core::view::{self, Position, Theme, Viewport};

use super::flags::viewport;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Pictures and films")]
pub struct Look {
    /// The most pixels in the picture or film of --out; with --at, its size [default: 2048 for PNG, 640 for a film]
    #[arg(long, value_name = "WxH|N", value_parser = viewport, requires = "out")]
    pub picture: Option<Viewport>,
    /// The cell in the middle and the zoom: 4 is four pixels a cell, 1/8 eight cells a pixel [default: all the cells]
    #[arg(long, value_name = "X,Y,ZOOM", allow_hyphen_values = true)]
    pub at: Option<Position>,
    /// The colours, also of a curve: dark, light, colour-blind, ember, aurora, neon, or colours for dead and live cells, like 002b36,b58900 [default: dark]
    #[arg(long, value_name = "NAME")]
    pub theme: Option<Theme>,
    /// As in the window: plain, or a list of age, activity, trails, envelope and glow. A picture shows its last 32 generations
    #[arg(long = "look", id = "look", value_name = "PARTS")]
    pub parts: Option<view::Look>,
    /// A film's frames a second [default: 20]
    #[arg(long, value_name = "N", value_parser = frame_rate, allow_hyphen_values = true)]
    pub fps: Option<f64>,
}

fn frame_rate(text: &str) -> Result<f64> {
    let rate = text.parse().ok().filter(|rate| (0.01..=1000.0).contains(rate));
    rate.ok_or_else(|| Error::input("a film has from 0.01 to 1000 frames a second"))
}
