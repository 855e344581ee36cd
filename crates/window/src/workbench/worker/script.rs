//! The parts of a LifeViewer script that say how to look at a pattern.

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::Point;
use dihedra_core::view::{Position, Theme};

use super::context::WorkerContext;
use super::dispatch::Parts;
use crate::workbench::command::Command;
use crate::workbench::pacing::{JUMPS_A_SECOND, Speed};
use crate::workbench::status::Dressing;
use crate::workbench::view::Framing;

const MOST_LABELS: usize = 1000;
const LONGEST_LABEL: usize = 200;

/// LifeViewer's themes in the order of their numbers, each with the nearest of ours.
const THEMES: [(&str, Theme); 20] = [
    ("mono", Theme::Own([[0; 3], [255; 3]])),
    ("blues", Theme::Dark),
    ("fire", Theme::Ember),
    ("poison", Theme::Aurora),
    ("yellow", Theme::Own([[0, 32, 128], [255, 255, 0]])),
    ("gray", Theme::Own([[0; 3], [176; 3]])),
    ("inverse", Theme::Own([[255; 3], [0; 3]])),
    ("day", Theme::Light),
    ("occupied", Theme::Dark),
    ("red", Theme::Ember),
    ("lifehistory", Theme::Aurora),
    ("generations", Theme::Ember),
    ("golly", Theme::Own([[48; 3], [255; 3]])),
    ("mcell", Theme::Own([[0; 3], [255, 255, 0]])),
    ("catagolue", Theme::Light),
    ("caterer", Theme::Own([[54, 57, 62], [255; 3]])),
    ("life32", Theme::Own([[255; 3], [0, 0, 128]])),
    ("margolus", Theme::Dark),
    ("pca", Theme::Dark),
    ("book", Theme::Light),
];

#[derive(Debug, Default, PartialEq)]
pub struct Script {
    /// From the pattern's middle.
    offset: [Option<f64>; 2],
    zoom: Option<f64>,
    step: Option<u64>,
    frames_a_second: Option<f64>,
    theme: Option<Theme>,
    /// From the pattern's top-left corner.
    labels: Vec<([f64; 2], String)>,
    starts: bool,
}

/// The words between each `[[` and `]]`. A text in quotation marks is one word, and keeps its first mark.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for script in text.split("[[").skip(1) {
        let mut rest = script.trim_start();
        while !rest.is_empty() && !rest.starts_with("]]") {
            let end = match rest.strip_prefix('"') {
                Some(quoted) => quoted.find('"').map(|end| end + 1),
                None => rest.find(char::is_whitespace),
            };
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            words.push(word);
            rest = after.strip_prefix('"').unwrap_or(after).trim_start();
        }
    }
    words.retain(|word| !["#C", "#c", "#"].contains(word));
    words
}

impl Script {
    /// `None` if the text has none of the commands that take effect here.
    pub fn read(text: &str) -> Option<Self> {
        let (words, mut script) = (words_of(text), Self::default());
        // From the first waypoint on, the camera's commands are about later generations.
        let mut is_later = false;
        for (index, word) in words.iter().enumerate() {
            let after = &words[index + 1..];
            let number = |at: usize| {
                after
                    .get(at)?
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.abs() < 1e15)
            };
            match word.to_ascii_uppercase().as_str() {
                "T" | "PAUSE" | "POI" => is_later |= *word != "T" || number(0) != Some(0.0),
                "LABEL" if script.labels.len() < MOST_LABELS => {
                    let text = after.iter().take(5).find_map(|word| word.strip_prefix('"'));
                    if let (Some(x), Some(y), Some(text)) = (number(0), number(1), text) {
                        let text = text.replace("\\n", "\n").chars().take(LONGEST_LABEL).collect();
                        script.labels.push(([x, y], text));
                    }
                }
                "AUTOSTART" => script.starts = true,
                _ if is_later => {}
                "X" => script.offset[0] = number(0),
                "Y" => script.offset[1] = number(0),
                // A negative zoom is so many cells a pixel.
                "Z" | "ZOOM" => {
                    script.zoom = number(0).map(|zoom| if zoom < 0.0 { -1.0 / zoom } else { zoom })
                }
                "STEP" => script.step = number(0).map(|step| step as u64),
                "GPS" => script.frames_a_second = number(0),
                "THEME" => {
                    let by_name = THEMES
                        .iter()
                        .find(|(name, _)| after.first().is_some_and(|word| word.eq_ignore_ascii_case(name)));
                    let by_number = number(0).and_then(|number| THEMES.get(number as usize));
                    script.theme = by_name.or(by_number).map(|&(_, theme)| theme);
                }
                _ => {}
            }
        }
        (script != Self::default()).then_some(script)
    }
}

impl Parts {
    /// For the pattern that has just been opened.
    pub(super) fn follow_script(&mut self, script: Script, context: &mut WorkerContext) -> Result<()> {
        let scene = self.scenes.shown_mut();
        let Ok(document) = scene.world.grid() else {
            return Ok(());
        };
        let (root, live) = (
            document.root(),
            document.grid.simulation_mut().bounds()?.unwrap_or_default(),
        );
        let beside =
            |from: Point, [x, y]: [f64; 2]| Point::new(from.x + x.round() as i64, from.y + y.round() as i64);
        let labels = script
            .labels
            .into_iter()
            .map(|(at, text)| (beside(live.corner(), at), text));
        scene.dressing = (
            root,
            Dressing {
                labels: labels.collect(),
                theme: script.theme,
            },
        );
        if script.zoom.is_some() || script.offset != [None; 2] {
            let middle = Point::new(live.left.midpoint(live.right), live.top.midpoint(live.bottom));
            let fitted = scene
                .view_status()
                .extent
                .fitted_camera(context.view.stage)
                .zoom();
            let zoom = script.zoom.filter(|&zoom| zoom > 0.0);
            let zoom = zoom.unwrap_or(fitted.pixels_a_cell() / f64::from(context.view.stage.scale));
            let middle = beside(middle, script.offset.map(Option::unwrap_or_default));
            scene.frame(Framing::Centred(Position::near(middle, zoom)?))?;
        }
        if script.step.is_some() || script.frames_a_second.is_some() {
            scene.set_step(script.step);
            let frames = script.frames_a_second.unwrap_or(JUMPS_A_SECOND);
            scene.speed = Speed::of(frames * scene.step.unwrap_or(1) as f64);
        }

        match script.starts {
            true => self.carry_out(Command::PlayOrPause, context),
            false => Ok(()),
        }
    }
}
