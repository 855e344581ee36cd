//! The whole program in a page.

use super::*;

const GLIDER: &str = "#pattern=glider&at=1.5,1.5,32&paused&v=1";

impl Visit {
    #[track_caller]
    fn has_title(&self, text: &str) {
        self.until_says("document.title", text);
        self.until("a frame", || {
            self.evaluate("document.querySelector('#cover').hidden")
                .as_bool()?
                .then_some(())
        });
    }

    #[track_caller]
    fn has_notice(&self, text: &str) {
        self.until_says("document.querySelector('#notice').textContent", text);
    }

    /// Waits until the page no longer asks to stay.
    fn reload(&self) {
        let may_leave = "dispatchEvent(new Event('beforeunload', { cancelable: true }))";
        self.until("free to leave", || {
            self.evaluate(may_leave).as_bool()?.then_some(())
        });
        self.devtools("Page.reload", json!({}));
    }

    /// With Ctrl for a `key` that starts with `^`.
    fn key(&self, key: &str) {
        let (modifiers, key) = key.strip_prefix('^').map_or((0, key), |key| (2, key));
        let commands = Vec::from_iter((modifiers == 2 && key == "v").then_some("paste"));
        let send = |kind: &str, key: &str, modifiers: u8, commands: &[&str]| {
            let event = json!({ "type": kind, "key": key, "modifiers": modifiers, "commands": commands });
            self.devtools("Input.dispatchKeyEvent", event);
        };
        if modifiers != 0 {
            send("rawKeyDown", "Control", modifiers, &[]);
        }
        send("rawKeyDown", key, modifiers, &commands);
        send("keyUp", key, modifiers, &[]);
        if modifiers != 0 {
            send("keyUp", "Control", 0, &[]);
        }
    }

    fn click_at(&self, [x, y]: [usize; 2]) {
        for (kind, buttons) in [("mouseMoved", 0), ("mousePressed", 1), ("mouseReleased", 0)] {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1 });
            self.devtools("Input.dispatchMouseEvent", event);
        }
    }

    /// Each step lists where all the fingers are.
    fn touch(&self, steps: &[&[[usize; 2]]]) {
        for (index, fingers) in steps.iter().chain([&&[][..]]).enumerate() {
            let kind = if index == 0 {
                "touchStart"
            } else if fingers.is_empty() {
                "touchEnd"
            } else {
                "touchMove"
            };
            let points: Vec<_> = (0..)
                .zip(*fingers)
                .map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y }))
                .collect();
            self.devtools(
                "Input.dispatchTouchEvent",
                json!({ "type": kind, "touchPoints": points }),
            );
        }
    }

    /// Waits until so many cells of this many pixels a side show as alive. Grid lines take a little of each.
    #[track_caller]
    fn shows_cells(&self, cells: usize, side: usize) {
        let pixels = cells * (side - 2).pow(2)..cells * side.pow(2) + 700;
        self.until(&format!("{cells} cells"), || {
            pixels.contains(&self.shot().live(Theme::Dark)).then_some(())
        });
    }

    /// Saves under the name that is offered, and returns the download.
    fn save(&self, name: &str) -> String {
        self.key("^s");
        self.until("a download", || {
            self.key("Enter");
            std::thread::sleep(Duration::from_millis(500));
            let has_saved = self.text("#notice").contains("Saved");
            has_saved.then_some(())
        });
        self.until("the file", || {
            std::fs::read_to_string(self.home.path().join(name)).ok()
        })
    }
}

fn draws_steps_saves_and_reloads(visit: &Visit) {
    visit.open(GLIDER);
    visit.has_title("B3/S23 · gen 0 · pop 5");
    visit.shows_cells(5, 32);
    // A blinker, which leaves the glider alone.
    (0..3).for_each(|cell| visit.click_at([100 + 32 * cell, 600]));
    visit.has_title("pop 8 · dihedra · untitled (unsaved)");
    visit.shows_cells(8, 32);
    visit.key("n");
    visit.has_title("gen 1 · pop 8");
    let [dead, alive] = Theme::Dark.ground_and_cells();
    visit.click_at([900, 200]);
    visit.key("^z");
    visit.until("a turned blinker", || {
        let shot = visit.shot();
        ([[100, 600], [132, 568], [900, 200]].map(|at| shot.at(at)) == [dead, alive, dead]).then_some(())
    });

    visit.reload();
    visit.has_notice("Restored a drawing");
    visit.has_title("gen 1 · pop 8 · dihedra · untitled (unsaved)");
    let saved = crate::patterns::read(visit.save("glider.rle")).unwrap();
    assert_eq!((saved.cells.population(), saved.header.generation), (8, 1));

    // A drawing that is no longer on screen is only offered.
    visit.click_at([900, 200]);
    visit.has_title("pop 9");
    visit.key("c");
    visit.has_title("pop 0");
    visit.reload();
    visit.has_title("gen 0 · pop 5");
}

#[test]
fn a_link_opens_and_a_drawing_is_stepped_reloaded_and_saved() {
    let visit = Visit::new(&WEBGPU);
    draws_steps_saves_and_reloads(&visit);
    assert_eq!(
        visit.evaluate("[devices.length, document.querySelector('#no-gpu').hidden]"),
        json!([1, true])
    );
}

#[test]
fn without_webgpu_or_suspending_it_says_so_and_runs_on_the_cpu() {
    let visit = Visit::new(&ONLY_WEBGL);
    visit.before_each_page(
        "delete WebAssembly.Suspending; delete WebAssembly.promising; delete Navigator.prototype.gpu",
    );
    draws_steps_saves_and_reloads(&visit);
    assert!(visit.text("#no-gpu").contains("no WebGPU"));
    visit.open("#pattern=r-pentomino&from=10^12&paused&v=1");
    visit.has_title("gen 1000000000000 · pop 116");
}

#[test]
fn every_family_runs_and_is_drawn_in_every_look() {
    let visit = Visit::new(&WEBGPU);
    visit.set_screen(700, 500, 1);
    for (rule, look, zoom) in [
        ("D3", "trails,glow", "4"),
        ("B2/S34H", "age,glow", "12"),
        ("B45/S34L", "envelope", "12"),
        ("Bosco", "activity", "1/2"),
        ("BBM", "plain", "2.5"),
        ("WireWorld", "trails", "1/2"),
        ("XOR-2L", "plain", "2"),
    ] {
        let mut run = program();
        run.args(["run", "--engine", "reference", "--json", "--rule", rule])
            .args(["--soup", "1", "--size", "64", "--gens", "9"]);
        let expected: Value = serde_json::from_slice(&run.assert().success().get_output().stdout).unwrap();
        visit.open(&format!(
            "#rule={rule}&soup=1&size=64&from=9&at=0,0,{zoom}&look={look}&paused&v=1"
        ));
        visit.has_title(&format!(
            "{} · gen 9 · pop {} ",
            expected["rule"].as_str().unwrap(),
            expected["population"]
        ));
        visit.until("a picture", || {
            let shot = visit.shot();
            let colours: std::collections::HashSet<_> = (100..400)
                .flat_map(|y| (0..430).map(move |x| [x, y]))
                .map(|at| shot.at(at))
                .collect();
            (colours.len() > 2).then_some(())
        });
        assert_eq!(visit.text("#notice"), "", "{rule}");
    }
}

#[test]
fn files_come_by_picker_drop_and_paste_and_a_link_goes_out() {
    let visit = Visit::new(&WEBGPU);
    visit.open(GLIDER);
    visit.has_title("pop 5");
    visit.press(
        "#picker",
        repository("tests/fixtures/version-1.dihedra")
            .canonicalize()
            .unwrap()
            .to_str()
            .unwrap(),
    );
    visit.has_notice("Opened version-1.dihedra");

    let drop = |name: &str, text: &str| {
        visit.evaluate(&format!(
            "(dataTransfer => (dataTransfer.items.add(new File([{}], {})), dispatchEvent(new DragEvent('drop', {{ dataTransfer }}))))(new DataTransfer())",
            json!(text),
            json!(name)
        ))
    };
    drop("<img src=x>.rle", "x = 3, y = 1\n3o%!");
    visit.has_notice("<img src=x>.rle");
    assert_eq!(visit.all("#notice *", "tagName"), json!([]));
    drop("row.rle", "x = 7, y = 1, rule = B36/S23\n7o!");
    visit.has_title("B36/S23 · gen 0 · pop 7 · dihedra · row.rle");

    visit.evaluate("navigator.clipboard.writeText('2o$2o!')");
    visit.key("^v");
    visit.until("a pattern in hand", || {
        visit.text("#notice").is_empty().then_some(())
    });
    visit.click_at([300, 250]);
    visit.has_title("pop 11");

    visit.key("^k");
    let link = visit.until_says("navigator.clipboard.readText()", "#cells=");
    assert_eq!(visit.evaluate("location.href"), json!(link));
    visit.open("embed.html");
    visit.go(&link);
    visit.has_title("B36/S23 · gen 0 · pop 11");
    visit.go(&link[..link.len() - 30]);
    visit.has_notice("cut short");
}

#[test]
fn a_lost_device_is_replaced() {
    let visit = Visit::new(&WEBGPU);
    visit.open("#pattern=glider&size=16&at=0,0,32&paused&v=1");
    visit.has_title("pop 5");
    visit.evaluate("devices[0].destroy()");
    visit.key("n");
    visit.has_notice("was lost");
    visit.key("b");
    (0..4).for_each(|_| visit.key("n"));
    visit.has_title("gen 4 · pop 5");
    visit.shows_cells(5, 32);
    assert_eq!(visit.evaluate("devices.length"), json!(2));
}

#[test]
fn a_jump_that_would_never_end_leaves_the_page_working() {
    let visit = Visit::new(&WEBGPU);
    visit.open("#rule=B2/S&soup=1&size=16&edges=infinite&from=2^60&paused&v=1");
    visit.until("a large pattern", || {
        let title = visit.evaluate("document.title");
        let population: u64 = title.as_str()?.split(' ').nth(6)?.parse().ok()?;
        (population > 100_000).then_some(())
    });
    visit.key("Escape");
    visit.key("c");
    visit.has_title("gen 0 · pop 0");
}

#[test]
fn a_phone_draws_pinches_and_respects_reduced_motion() {
    let visit = Visit::new(&WEBGPU);
    visit.set_screen(390, 700, 2);
    visit.reduce_motion();
    visit.open("#pattern=glider&at=1.5,1.5,16&v=1");
    visit.has_title("gen 0 · pop 5");
    visit.shows_cells(5, 32);
    visit.touch(&[&[[100, 200]], &[[100, 250]]]);
    let pencil = [98, 21];
    let unlit = visit.shot().at([170, 12]);
    visit.touch(&[&[pencil]]);
    visit.until("the pencil", || {
        (visit.shot().at([170, 12]) != unlit).then_some(())
    });
    visit.touch(&[&[[131, 302]], &[[163, 302]]]);
    visit.has_title("gen 0 · pop 8");
    visit.touch(&[&[[170, 350], [220, 350]], &[[145, 350], [245, 350]]]);
    visit.shows_cells(8, 64);
    visit.has_title("gen 0 · pop 8");
}
