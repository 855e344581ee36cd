//! Draws a series' population against the generation, in memory that does not grow with the series.

use std::io::Write;

use dihedra_core::engine::Sample;
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::picture::write_picture;
use dihedra_core::view::{Colour, Palette};
use indicatif::HumanCount;
use plotters::prelude::*;

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const FONT: &str = "dihedra";

/// Each live state gets a line too, if there are no more than this.
const MOST_STATE_LINES: usize = 15;

/// No theme uses it for a state.
const POPULATION: Colour = [0x2e, 0xa8, 0x6b];

/// Once there are this many columns, each two become one.
const MOST_COLUMNS: usize = 4 * WIDTH as usize;

/// Past this, an axis gives its numbers with an exponent.
const MOST_IN_FULL: f64 = 1e10;

/// A generation and a count.
type Dot = (u64, u128);

/// The lowest and the highest dot of some samples in a row, so that no peak is lost.
#[derive(Clone, Copy)]
struct Column {
    lowest: Dot,
    highest: Dot,
}

impl Column {
    fn joined(self, later: Self) -> Self {
        Self {
            lowest: std::cmp::min_by_key(self.lowest, later.lowest, |dot| dot.1),
            highest: std::cmp::max_by_key(self.highest, later.highest, |dot| dot.1),
        }
    }
}

pub struct Curve {
    title: String,
    palette: Palette,
    /// The population's, and then any of the states'.
    lines: Vec<Vec<Column>>,
    samples: u64,
    samples_a_column: u64,
    /// The first generation and the last.
    span: Option<(u64, u64)>,
}

/// Nothing for a fraction, which no count is.
fn tick_text(&number: &f64) -> String {
    match number {
        _ if (number - number.round()).abs() > 0.01 => String::new(),
        MOST_IN_FULL.. => format!("{:e}", number as f32),
        _ => HumanCount(number.round() as u64).to_string(),
    }
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

#[cfg(not(target_family = "wasm"))]
fn register_font() -> Result<(), &'static str> {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::HACK_REGULAR)
        .map_err(|_| "its font is damaged")
}

#[cfg(target_family = "wasm")]
fn register_font() -> Result<(), &'static str> {
    Err("plotters cannot put text on a picture in a browser")
}

impl Curve {
    pub fn new(title: String, palette: Palette) -> Self {
        let state_lines =
            Some(palette.states.len() - 1).filter(|states| (2..=MOST_STATE_LINES).contains(states));
        Self {
            title,
            palette,
            lines: vec![Vec::new(); 1 + state_lines.unwrap_or(0)],
            samples: 0,
            samples_a_column: 1,
            span: None,
        }
    }

    pub fn add(&mut self, sample: &Sample) {
        let begins_column = self.samples.is_multiple_of(self.samples_a_column);
        let is_full = begins_column && self.lines[0].len() == MOST_COLUMNS;
        let counts = [&sample.population].into_iter().chain(&sample.by_state);
        for (line, &count) in self.lines.iter_mut().zip(counts) {
            if is_full {
                *line = line.chunks(2).map(|pair| pair[0].joined(pair[1])).collect();
            }
            let dot = (sample.generation, count);
            let column = Column {
                lowest: dot,
                highest: dot,
            };
            match line.last_mut() {
                Some(last) if !begins_column => *last = last.joined(column),
                _ => line.push(column),
            }
        }
        self.samples_a_column <<= u32::from(is_full);
        self.samples += 1;
        self.span.get_or_insert((sample.generation, 0)).1 = sample.generation;
    }

    /// As a PNG.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let mut pixels = vec![0; 3 * (WIDTH * HEIGHT) as usize];
        self.draw(&mut pixels)
            .map_err(|cause| Error::failed(format!("the curve cannot be drawn: {cause}")))?;
        let opaque = pixels
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
        write_picture(out, WIDTH, HEIGHT, &opaque.collect::<Vec<_>>(), None)
    }

    fn draw(&self, pixels: &mut [u8]) -> Result<(), Box<dyn std::error::Error>> {
        register_font()?;
        let paper = rgb(self.palette.states[0]);
        let ink = if paper.1 < 0x80 {
            RGBColor(0xe0, 0xe4, 0xea)
        } else {
            RGBColor(0x16, 0x1a, 0x22)
        };
        let text = |size: u32| (FONT, size).into_font().color(&ink);

        // Late generations that lie close together would all get the same label.
        let (first, last) = self.span.unwrap_or_default();
        let (zero, across) = match first as f64 >= MOST_IN_FULL {
            true => (first, format!("generations after {}", HumanCount(first))),
            false => (0, "generation".to_owned()),
        };
        let place = |(generation, count): Dot| ((generation - zero) as f64, count as f64);
        let highest = self.lines[0]
            .iter()
            .map(|column| column.highest.1)
            .max()
            .unwrap_or(0);
        let left = (first - zero) as f64;
        // The legend gets room of its own after the last generation, where it hides no line.
        let has_legend = self.lines.len() > 1;
        let right = left + (last - first).max(1) as f64 * if has_legend { 1.2 } else { 1.0 };

        let area = BitMapBackend::with_buffer(pixels, (WIDTH, HEIGHT)).into_drawing_area();
        area.fill(&paper)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, text(24))
            .margin(20)
            .margin_right(70)
            .x_label_area_size(60)
            .y_label_area_size(150)
            .build_cartesian_2d(left..right, 0.0..1.05 * highest.max(1) as f64)?;
        chart
            .configure_mesh()
            .x_desc(across)
            .y_desc("live cells")
            .x_labels(8)
            .x_label_formatter(&tick_text)
            .y_label_formatter(&tick_text)
            .label_style(text(18))
            .axis_style(ink)
            .bold_line_style(ink.mix(0.15))
            .max_light_lines(0)
            .draw()?;
        for (state, line) in self.lines.iter().enumerate() {
            let (name, colour) = match state {
                0 => ("population".to_owned(), rgb(POPULATION)),
                _ => (format!("state {state}"), rgb(self.palette.states[state])),
            };
            let mut dots: Vec<Dot> = line
                .iter()
                .flat_map(|column| [column.lowest, column.highest])
                .collect();
            dots.sort_unstable();
            dots.dedup();
            let marks = if dots.len() <= 100 { 3 } else { 0 };
            chart
                .draw_series(LineSeries::new(dots.into_iter().map(place), colour.filled()).point_size(marks))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
        }
        if has_legend {
            chart
                .configure_series_labels()
                .label_font(text(18))
                .background_style(paper.mix(0.85))
                .border_style(ink.mix(0.4))
                .position(SeriesLabelPosition::UpperRight)
                .draw()?;
        }
        Ok(area.present()?)
    }
}
