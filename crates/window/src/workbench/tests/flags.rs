//! Lets a test say what to open in the words of the command line, which is another crate.

use std::path::PathBuf;

use clap::Parser;
use dihedra::simulation::{Request, Source};
use dihedra_core::grid::{Edges, Size, SoupSymmetry};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Look, Position, Theme};
use num_bigint::BigUint;

use crate::workbench::{Launch, RingEdit, RingFlags, Speed, parse_generation};

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Flags {
    file: Option<PathBuf>,
    #[arg(long)]
    pattern: Option<String>,
    #[arg(long)]
    rle: Option<String>,
    #[arg(long)]
    rule: Option<Rule>,
    #[arg(long)]
    size: Option<Size>,
    #[arg(long)]
    edges: Option<Edges>,
    #[arg(long)]
    soup: Option<u64>,
    #[arg(long)]
    density: Option<f64>,
    #[arg(long)]
    symmetry: Option<SoupSymmetry>,
    #[arg(long)]
    speed: Option<Speed>,
    #[arg(long)]
    at: Option<Position>,
    #[arg(long)]
    theme: Option<Theme>,
    #[arg(long)]
    look: Option<Look>,
    #[arg(long, value_parser = parse_generation)]
    from: Option<BigUint>,
    #[arg(long, value_delimiter = ',')]
    show: Vec<Rule>,
    #[arg(long, value_delimiter = ',')]
    earlier: Vec<u64>,
    #[arg(long)]
    ring: Vec<RingEdit>,
    #[arg(long)]
    pages: bool,
    #[arg(long)]
    step: Option<u64>,
    #[arg(long)]
    tiled: bool,
    #[arg(long)]
    paused: bool,
}

pub fn launch_for(words: impl IntoIterator<Item = impl ToString>) -> Launch {
    let flags = Flags::try_parse_from(words.into_iter().map(|word| word.to_string())).unwrap();
    let source = (flags.file.map(Source::File))
        .or(flags.pattern.map(Source::Library))
        .or(flags.rle.map(|text| Source::Text(text.replace("\\n", "\n"))));
    let request = Request {
        source,
        rule: flags.rule,
        size: flags.size,
        edges: flags.edges,
        seed: flags.soup,
        density: flags.density,
        symmetry: flags.symmetry,
        ..Request::default()
    };
    let mut launch = Launch::new(&request).unwrap();
    launch.paused = flags.paused;
    launch.generation = flags.from;
    launch.speed = flags.speed;
    launch.position = flags.at;
    launch.theme = flags.theme;
    launch.step = flags.step;
    launch.look = flags.look;
    launch.rings = RingFlags {
        earlier: flags.earlier,
        shown: flags.show,
        edits: flags.ring,
        turns_pages: flags.pages,
        tiled: flags.tiled,
    };
    launch
}
