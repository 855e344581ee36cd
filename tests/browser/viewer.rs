//! `<dihedra-viewer>`, in a page of someone else's and in the catalogue.

use super::*;

fn part(viewer: usize, selector: &str) -> String {
    format!(
        "document.querySelectorAll('dihedra-viewer')[{viewer}].shadowRoot?.querySelector({})",
        json!(selector)
    )
}

impl Visit {
    fn embed(&self, markup: &str) {
        self.open("embed.html");
        self.evaluate(&format!("document.body.innerHTML = {}", json!(markup)));
    }

    #[track_caller]
    fn counts(&self, viewer: usize, text: &str) -> String {
        self.until_says(&format!("{}?.value", part(viewer, "output")), text)
    }

    fn use_button(&self, viewer: usize, name: &str) {
        self.evaluate(&format!("{}.click()", part(viewer, &format!("[title='{name}']"))));
    }

    #[track_caller]
    fn has_live_pixels(&self, pixels: std::ops::RangeInclusive<usize>) {
        self.until(&format!("{pixels:?} pixels"), || {
            pixels.contains(&self.shot().live(Theme::Dark)).then_some(())
        });
    }
}

#[test]
fn it_steps_zooms_and_plays_with_or_without_webgpu() {
    for flags in [&WEBGPU[..], &ONLY_WEBGL] {
        let visit = Visit::new(flags);
        visit.embed("<dihedra-viewer at='2,0,4'>\n  x = 4, y = 1, rule = B3/S23<br>  4o!\n</dihedra-viewer>");
        assert_eq!(
            visit.counts(0, "gen 0 · 4 alive").contains("no WebGPU"),
            flags == ONLY_WEBGL
        );
        visit.has_live_pixels(4 * 16..=4 * 16);
        visit.use_button(0, "Step");
        visit.counts(0, "gen 1 · 6 alive");
        visit.use_button(0, "Zoom out");
        visit.has_live_pixels(6 * 4..=6 * 4);
        visit.use_button(0, "Start again");
        visit.counts(0, "gen 0 · 4 alive");
        visit.use_button(0, "Play");
        visit.counts(0, "6 alive");

        visit.go(visit
            .evaluate(&format!("{}.href", part(0, "a")))
            .as_str()
            .unwrap());
        visit.until_says("document.title", "pop 6");
    }
}

#[test]
fn several_share_a_device_rest_out_of_view_and_outlive_its_loss() {
    let visit = Visit::new(&WEBGPU);
    let viewer = "<dihedra-viewer pattern='glider' size='16' autoplay></dihedra-viewer>";
    visit.embed(&format!("{viewer}{}{viewer}", "<br>".repeat(200)));
    let generation = |viewer| {
        visit
            .counts(viewer, "5 alive")
            .split(' ')
            .nth(1)
            .unwrap()
            .replace(',', "")
            .parse::<u64>()
            .unwrap()
    };
    let run_on = |viewer| {
        let first = generation(viewer);
        visit.until("more generations", || {
            (generation(viewer) > first + 8).then_some(())
        });
    };
    run_on(0);
    assert_eq!(visit.evaluate(&part(1, "canvas")), Value::Null);
    visit.evaluate("scrollTo(0, 1e6)");
    run_on(1);
    let rested = generation(0);
    run_on(1);
    assert_eq!(
        (generation(0), visit.evaluate("devices.length")),
        (rested, json!(1))
    );

    visit.evaluate("devices[0].destroy()");
    visit.until("another device", || {
        (visit.evaluate("devices.length") == json!(2)).then_some(())
    });
    run_on(1);
    visit.evaluate("scrollTo(0, 0)");
    visit.until("the first again", || (generation(0) > rested + 8).then_some(()));
    assert_eq!(visit.evaluate("devices.length"), json!(2));
}

#[test]
fn a_bad_pattern_is_refused_as_text_and_reduced_motion_waits() {
    let visit = Visit::new(&WEBGPU);
    visit.reduce_motion();
    visit.embed("<dihedra-viewer pattern='&lt;b&gt;x'></dihedra-viewer><dihedra-viewer pattern='glider' autoplay></dihedra-viewer>");
    visit.until_says(&format!("{}?.textContent", part(0, "p")), "<b>x");
    visit.counts(1, "gen 0 · 5 alive");
    visit.use_button(1, "Step");
    visit.counts(1, "gen 1 · 5 alive");
    assert_eq!(
        visit.evaluate(&format!("{}.title", part(1, "button:nth-child(2)"))),
        json!("Play")
    );
}

#[test]
fn attributes_override_a_link_and_paragraphs_are_lines() {
    let visit = Visit::new(&WEBGPU);
    visit.embed("<dihedra-viewer link='https://example.org/#pattern=r-pentomino&from=5&v=1' from='1103'></dihedra-viewer>");
    visit.counts(0, "116 alive");
    visit.embed(
        "<dihedra-viewer from='1'><p>#N Two</p><p>x = 2, y = 1, rule = B2/S</p><p>2o!</p></dihedra-viewer>",
    );
    visit.counts(0, "gen 1 · 4 alive");
}

#[test]
fn an_entry_has_the_viewer_where_the_server_has_the_build() {
    let visit = Visit::new(&WEBGPU);
    let (_, added) = visit
        .served
        .post(json!({ "rule": "B3/S23", "pattern": "bo$2bo$3o!" }), &[]);
    assert!(added.to_string().contains("xq4_153"), "{added}");
    visit.go(&visit.served.at("/entries/1"));
    visit.counts(0, "5 alive");
    visit.has_live_pixels(5 * 14 * 14..=5 * 16 * 16);
    assert_eq!(visit.all("dihedra-viewer img", "tagName"), json!(["IMG"]));

    let mut wrong = program();
    wrong
        .env("DIHEDRA_DATA_DIR", visit.home.path())
        .args(["serve", "--site"])
        .arg(visit.home.path());
    assert!(String::from_utf8_lossy(&wrong.assert().code(2).get_output().stderr).contains("no viewer.js"));
}
