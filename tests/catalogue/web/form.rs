//! The form's answers, without a browser.

use super::super::{by, classic};
use super::{Home, Served, agent, text_of};

struct Answer {
    status: u16,
    /// The entry's page, if the answer leads there.
    page: String,
}

impl Answer {
    fn message(&self, field: &str) -> String {
        text_of(&self.page, &format!("{field}-message")).expect(&self.page)
    }

    /// Of each input or button with this name.
    fn values(&self, name: &str) -> Vec<&str> {
        let tags = self
            .page
            .split('<')
            .filter(|tag| tag.contains(&format!(" name=\"{name}\"")));
        tags.filter_map(|tag| tag.split_once(" value=\"")?.1.split('"').next())
            .collect()
    }

    fn text_area(&self, name: &str) -> &str {
        let (_, rest) = self.page.split_once(&format!(" name=\"{name}\"")).unwrap();
        rest.split_once(">\n")
            .unwrap()
            .1
            .split("</textarea>")
            .next()
            .unwrap()
    }

    /// Sends this page's form, with these fields changed.
    fn send_again(&self, server: &Served, changes: &[(&str, &str)]) -> Self {
        let inputs = "rule name discoverer reviewed filled-rule filled-name filled-discoverer filled-note";
        let inputs = inputs.split(' ').map(|key| (key, self.values(key)[0]));
        let areas = ["pattern", "note"].map(|key| (key, self.text_area(key)));
        // The first value of a field counts.
        send(
            server,
            &changes
                .iter()
                .copied()
                .chain(inputs)
                .chain(areas)
                .collect::<Vec<_>>(),
        )
    }
}

fn send(server: &Served, fields: &[(&str, &str)]) -> Answer {
    let mut response = agent()
        .post(server.at("/submit"))
        .send_form(fields.to_vec())
        .unwrap();
    let status = response.status().as_u16();
    let header = |name| response.headers()[name].to_str().unwrap();
    if status == 303 {
        let cookie = header("set-cookie").split(';').next().unwrap();
        let request = agent()
            .get(server.at(header("location")))
            .header("Cookie", format!("a=b; {cookie}"));
        response = request.call().unwrap();
    }
    let page = response.body_mut().read_to_string().unwrap();
    Answer { status, page }
}

#[test]
fn a_form_that_is_sent_twice_at_once_is_new_both_times() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let click = |ticket, name| send(&server, &[("pattern", "3o!"), ("ticket", ticket), ("name", name)]).page;
    let pages = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| click("one", "")))
            .map(|click| click.join().unwrap())
    });
    assert!(pages.iter().all(|page| page.contains("has been added")));
    assert!(click("other", "").contains("keeps the credit.</p>"));
    assert!(click("one", "wiper").contains("this name was not saved"));
    assert!(!server.page("/entries/1?submitted=new").contains("has been added"));
    let tickets = [(); 2].map(|()| server.page("/submit"));
    assert_ne!(tickets[0], tickets[1]);
}

#[test]
fn a_refusal_stands_beside_its_field_and_keeps_every_value() {
    let home = Home::new();
    let server = Served::new(&home, &["--token", "test-token"]);
    let long = |length: usize| "2o$".repeat(length / 3);
    let (name, large, vast) = (long(90), long(300_000), long(3_000_000));
    for (field, value, status, why) in [
        ("rule", "Lfie", 400, "Lfie"),
        ("name", &name, 400, "the limit is 80"),
        ("discoverer", &name, 400, "the limit is 80"),
        (
            "pattern",
            "o2000bo!",
            400,
            "too large to check: the pattern spans 2002x1",
        ),
        ("pattern", &large, 413, "256 KiB"),
        ("pattern", &vast, 413, "too long even to be sent back"),
        ("token", "guess", 403, "the token is wrong"),
    ] {
        let fields = [
            ("pattern", "3o!"),
            ("rule", "HighLife"),
            ("name", "wiper"),
            ("discoverer", "first-finder"),
            ("note", "a note"),
            ("token", "test-token"),
        ]
        .map(|(key, usual)| (key, if key == field { value } else { usual }));
        let answer = send(&server, &fields);
        assert!(
            answer.status == status && answer.message(field).contains(why),
            "{}",
            answer.message(field)
        );
        assert_eq!(answer.page.matches("role=\"alert\"").count(), 1);
        assert!(!answer.page.contains("test-token"));
        for (key, value) in fields {
            let is_kept = match key {
                "pattern" | "note" => answer.page.contains(&format!(">\n{value}</textarea>")),
                "token" => answer.values(key)[0].starts_with("pass "),
                _ => answer.values(key) == [value],
            };
            assert_eq!(
                is_kept,
                value != vast && value != "guess",
                "{key}, when {field} is wrong"
            );
        }
    }
    assert!(home.entries().is_empty());
}

#[test]
fn the_limit_is_on_the_text_and_not_on_its_escapes() {
    let home = Home::new();
    let pattern = format!("{}3o!", format!("#C {}\n", "$".repeat(96)).repeat(2000));
    let server = Served::new(&home, &[]);
    let review = send(&server, &[("pattern", &pattern)]);
    assert_eq!(review.send_again(&server, &[]).status, 303);
}

#[test]
fn a_pattern_that_is_no_object_is_told_what_it_is() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let rle = |name| {
        let submission = classic(name, by(""));
        let mut text = String::from("#Life 1.06\n");
        for run in submission.cells.runs() {
            (run.x..run.end()).for_each(|x| text += &format!("{x} {}\n", run.y));
        }
        text
    };
    for (pattern, rule, why, offers) in [
        // An oscillator of period 32,766.
        (
            "56o$56o!",
            "B36/S125",
            "no answer: the pattern had not repeated by generation 1,343",
            &[][..],
        ),
        (
            &rle("glider-gun"),
            "",
            "it grows for ever, by 5 cells every 30 generations",
            &[],
        ),
        // The puffer train.
        (
            "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!",
            "",
            "it grows for ever, by 440 cells every 140 generations",
            &[],
        ),
        ("4o!", "", "settles at generation 2 as still life", &["xs6_696"]),
        ("3o$bo!", "", "settles at generation 9 into 4 objects", &["xp2_7"]),
        (
            &rle("b-heptomino"),
            "",
            "settles at generation 148 into 6 objects",
            &["xs4_33", "xq4_153", "xs6_356"],
        ),
        (
            "2o$2o5$9bo$10bo$8b3o!",
            "",
            "is 2 separate objects",
            &["xq4_153", "xs4_33"],
        ),
    ] {
        let answer = send(&server, &[("pattern", pattern), ("rule", rule)]);
        let message = answer.message("pattern");
        assert!(message.contains(why), "{message}");
        assert_eq!(answer.values("object"), offers);
        assert!(!message.contains("too large"));
    }
    let acorn = send(&server, &[("pattern", &rle("acorn"))]);
    assert!(
        acorn
            .message("pattern")
            .ends_with("settles at generation 5206 into 139 objects")
    );
    assert!(acorn.values("object").contains(&"xs4_33"));
}

#[test]
fn an_offered_object_is_reviewed_and_takes_only_the_patterns_rule() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let pattern = "#N row\n#O someone\n#C four cells\nx = 4, y = 1, rule = B36/S23\n4o!";
    let refused = send(
        &server,
        &[("pattern", pattern), ("name", "my row"), ("discoverer", "me")],
    );
    let review = refused.send_again(&server, &[("object", "xs6_696")]);
    assert!(review.status == 422 && home.entries().is_empty());
    assert!(
        review
            .message("name")
            .contains("“my row” named the whole pattern")
    );
    assert_eq!(
        text_of(&review.page, "object").unwrap(),
        "still life of 6 cells under B36/S23 (HighLife)"
    );
    assert_eq!(
        review.send_again(&server, &[("pattern", "3o!")]).values("rule"),
        [""]
    );
    assert_eq!(review.send_again(&server, &[]).status, 303);
    let entry = &home.entries()[0];
    assert_eq!(
        (&*entry.rule.to_string(), &*entry.object.apgcode, &entry.label),
        ("B36/S23", "xs6_696", &by("me"))
    );
}

#[test]
fn another_pattern_on_the_review_page_keeps_only_what_was_typed() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let first = send(
        &server,
        &[("pattern", "#N wiper\n#O someone\n#C two\n#C lines\n3o!")],
    );
    let label = |page: &Answer| {
        assert_eq!(page.status, 422);
        [
            page.values("name")[0],
            page.values("discoverer")[0],
            page.text_area("note"),
        ]
        .map(String::from)
    };
    assert_eq!(label(&first), ["wiper", "someone", "two\nlines"]);
    for (changes, expected) in [
        (
            &[("pattern", "#N slab\n#O another\n2o$2o!")][..],
            ["slab", "another", ""],
        ),
        (&[("pattern", "2o$2o!"), ("note", "two\r\nlines")], ["", "", ""]),
        (&[("pattern", "2o$2o!"), ("discoverer", "me")], ["", "me", ""]),
    ] {
        assert_eq!(label(&first.send_again(&server, changes)), expected);
    }
    // A refusal in between changes nothing about that.
    let refused = first.send_again(&server, &[("pattern", "o!")]);
    assert_eq!(
        label(&refused.send_again(&server, &[("pattern", "2o$2o!")])),
        ["", "", ""]
    );
    let pasted_again = refused.send_again(&server, &[("pattern", first.text_area("pattern"))]);
    assert_eq!(label(&pasted_again), label(&first));
    assert_eq!(first.send_again(&server, &[]).status, 303);
    assert_eq!(home.entries()[0].label.note, "two\nlines");
}

#[test]
fn a_torus_and_comments_that_a_note_replaces_are_shown_first() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    for (pattern, status, said) in [
        (
            "x = 3, y = 1, rule = B3/S23:T8,8\n3o!",
            422,
            "torus, but objects are run on the infinite plane",
        ),
        (
            "x = 2, y = 1, rule = B3/S23:T2,8\n2o!",
            400,
            "torus, but objects are run on the infinite plane",
        ),
        ("x = 3, y = 1, rule = B3/S23:T8*,8\n3o!", 400, "are not supported"),
        (
            "#C theirs\n3o!",
            422,
            "your note takes the place of the pattern's comments",
        ),
    ] {
        let answer = send(&server, &[("pattern", pattern), ("note", "mine")]);
        assert!(
            answer.status == status && answer.message("pattern").contains(said),
            "{}",
            answer.page
        );
    }
}

#[test]
fn a_known_objects_form_comes_back_with_its_text() {
    let home = Home::new();
    home.run(&["catalogue", "add", "xp2_7"]);
    let before = home.entries();
    let server = Served::new(&home, &[]);
    let answer = send(
        &server,
        &[("pattern", "3o!"), ("name", "wiper"), ("note", "a long story")],
    );
    assert_eq!(
        (answer.status, answer.values("name"), answer.text_area("note")),
        (409, vec!["wiper"], "a long story")
    );
    assert_eq!(text_of(&answer.page, "known").unwrap(), "blinker");
    // It is not offered for review as if it could be added.
    let pasted = send(&server, &[("pattern", "#O someone\n#C a story\n3o!")]);
    assert_eq!(
        pasted.message("note"),
        "the note in the pattern's text was not saved"
    );
    assert!(
        send(&server, &[("pattern", "#O someone\n3o!")])
            .page
            .contains("keeps the credit")
    );
    assert_eq!(home.entries(), before);
}

#[test]
fn an_author_or_a_second_pattern_is_shown_before_anything_is_added() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let pattern = "#N wiper\n#O someone\nx = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!";
    let review = send(&server, &[("pattern", pattern)]);
    assert_eq!(
        (review.status, review.values("name"), review.values("discoverer")),
        (422, vec!["wiper"], vec!["someone"])
    );
    assert!(
        review
            .message("pattern")
            .contains("a second pattern, from line 5")
    );
    assert!(review.message("discoverer").contains("taken from the pattern"));
    let reviewed = ("reviewed", review.values("reviewed")[0]);
    for other in ["#O another\n2o$2o!", "3o!\n2o$2o!", "3o! 2o$2o!", "xs4_33\nxp2_7"] {
        assert_ne!(
            send(&server, &[("pattern", other), reviewed]).status,
            303,
            "{other}"
        );
    }
    assert!(home.entries().is_empty());

    // A field that the visitor then clears stays clear.
    assert_eq!(
        review
            .send_again(&server, &[("name", ""), ("discoverer", "")])
            .status,
        303
    );
    assert_eq!(
        send(
            &server,
            &[("pattern", "#N slab\n#O someone\n2o$2o!"), ("discoverer", "me")]
        )
        .status,
        303
    );
    let entries = home.entries();
    let labels = entries.iter().map(|entry| (entry.title(), entry.label.credit()));
    assert_eq!(
        labels.collect::<Vec<_>>(),
        [("blinker", "anonymous"), ("slab", "me")]
    );
}
