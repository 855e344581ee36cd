use dihedra::internals::analysis::SmallPattern;
use dihedra::internals::catalogue::Submission;
use dihedra::internals::view::Palette;

use super::super::{by, classic};
use super::{Home, Served};

/// For each frame, the state of each patch of live pixels, in reading order. Grid lines keep cells apart.
fn frames(gif: &[u8], palette: &Palette) -> Vec<Vec<u8>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let states = |frame: gif::Frame| {
        let state = |pixel: &[u8]| {
            palette
                .states
                .iter()
                .position(|colour| colour == &pixel[..3])
                .unwrap_or(0) as u8
        };
        let (pixels, width): (Vec<u8>, _) = (
            frame.buffer.chunks(4).map(state).collect(),
            usize::from(frame.width),
        );
        let is_corner = |&at: &usize| pixels[at] != 0 && pixels[at - 1] == 0 && pixels[at - width] == 0;
        (width..pixels.len())
            .filter(is_corner)
            .map(|at| pixels[at])
            .collect()
    };
    options
        .read_info(gif)
        .unwrap()
        .into_iter()
        .map(|frame| states(frame.unwrap()))
        .collect()
}

#[test]
fn a_picture_shows_every_cell_of_every_phase_in_its_colour() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let red_block = Submission::from_text("xs4_0_33", "D3".parse().ok(), by("")).unwrap();
    let classics = ["pulsar", "copperhead", "glider", "star-wars-ship"].map(|name| classic(name, by("")));
    for (submission, count) in classics.iter().chain([&red_block]).zip([3, 10, 4, 4, 1]) {
        let entry = home.open().add(submission).unwrap().entry;
        let path = format!("/entries/{}/picture.gif", entry.id);
        let palette = Palette::for_rule(entry.rule);
        let mut phase = SmallPattern::new(entry.rule, &entry.cells().unwrap()).unwrap();
        let animated = frames(&server.bytes(&path), &palette);
        assert_eq!(animated.len(), count, "{}", entry.title());
        assert_eq!(
            frames(&server.bytes(&format!("{path}?still")), &palette),
            animated[..1]
        );
        for frame in animated {
            assert_eq!(
                frame,
                phase.live().map(|(_, state)| state).collect::<Vec<_>>(),
                "{}",
                entry.title()
            );
            phase.step();
        }
    }
}

#[test]
fn objects_wider_than_the_picture_and_rules_of_256_states_are_drawn() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    for (text, rule, patches) in [("2o2000b2o$2o2000b2o!", "Life", 2), ("2A$2A!", "B3/S23/C256", 1)] {
        let entry = home
            .open()
            .add(&Submission::from_text(text, rule.parse().ok(), by("")).unwrap())
            .unwrap()
            .entry;
        let gif = server.bytes(&format!("/entries/{}/picture.gif", entry.id));
        assert_eq!(frames(&gif, &Palette::for_rule(entry.rule)), [vec![1; patches]]);
    }
}
