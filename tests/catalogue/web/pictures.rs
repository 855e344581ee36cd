use dihedra_core::analysis::SmallPattern;
use dihedra_core::view::Palette;

use super::super::{by, classic};
use super::{Home, Served, agent, text_of};
use crate::catalogue::pasted;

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
    let red_block = pasted("xs4_0_33", "D3".parse().ok(), by("")).unwrap();
    let classics = ["pulsar", "copperhead", "glider", "star-wars-ship"].map(|name| classic(name, by("")));
    for (submission, count) in classics.iter().chain([&red_block]).zip([3, 10, 4, 4, 1]) {
        let entry = home.open().add(submission).unwrap().entry;
        let path = format!("/entries/{}/picture.gif", entry.id);
        let palette = Palette::for_rule(&entry.rule);
        let mut phase = SmallPattern::new(&entry.rule, &entry.cells().unwrap()).unwrap();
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
            .add(&pasted(text, rule.parse().ok(), by("")).unwrap())
            .unwrap()
            .entry;
        let gif = server.bytes(&format!("/entries/{}/picture.gif", entry.id));
        assert_eq!(frames(&gif, &Palette::for_rule(&entry.rule)), [vec![1; patches]]);
    }
}

fn decoded(gif: &[u8]) -> Vec<gif::Frame<'static>> {
    let frames = gif::DecodeOptions::new().read_info(gif).unwrap();
    frames.into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_sparse_object_lights_enough_pixels_to_be_seen_on_its_card() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    for gap in [100, 300, 1000, 20_000] {
        let blocks = pasted(&format!("2o{gap}b2o$2o{gap}b2o!"), None, by("")).unwrap();
        let id = home.open().add(&blocks).unwrap().entry.id;
        let frame = &decoded(&server.bytes(&format!("/entries/{id}/picture.gif")))[0];
        let lit = frame.buffer.iter().filter(|&&state| state == 1).count();
        assert!((200..400).contains(&lit), "{lit} pixels, {gap} apart");
    }
}

#[test]
fn a_film_that_stops_early_says_so_and_rests() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    // Under 2x2 these bars have the periods 126 and 62.
    for bar in ["24o$24o!", "20o$20o!"] {
        home.open()
            .add(&pasted(bar, "B36/S125".parse().ok(), by("")).unwrap())
            .unwrap();
    }
    let delays = |id: u8| -> Vec<u16> {
        let frames = decoded(&server.bytes(&format!("/entries/{id}/picture.gif")));
        frames.iter().map(|frame| frame.delay).collect()
    };
    assert_eq!(delays(1), [vec![8; 119], vec![150]].concat());
    assert_eq!(delays(2), [8; 62]);
    let caption = text_of(&server.page("/entries/1"), "film").unwrap();
    assert!(
        caption.contains("the first 120 of its 126 generations"),
        "{caption}"
    );
    assert_eq!(text_of(&server.page("/entries/2"), "film"), None);
    let list = server.page("/");
    assert!(list.contains("<small>120 of 126 generations") && list.matches("<small>").count() == 1);
}

#[test]
fn a_picture_is_cached_only_under_an_address_that_names_its_object() {
    let [(_home, ours, server), (_other_home, theirs, _)] = ["block", "tub"].map(|name| {
        let home = Home::new();
        home.open().add(&classic(name, by(""))).unwrap();
        let server = Served::new(&home, &[]);
        let page = server.page("/entries/1");
        let address = page.split(['"', '&']).find(|part| part.contains("picture.gif"));
        (home, address.unwrap().to_owned(), server)
    });
    let caching =
        |path: &str| agent().get(server.at(path)).call().unwrap().headers()["cache-control"].clone();
    assert_eq!(
        [&ours, &theirs, "/entries/1/picture.gif"].map(caching),
        ["max-age=86400", "no-cache", "no-cache"]
    );
}
