//! What the list and an entry's page say.

use serde_json::json;

use super::super::{VERSION_2, by, classic};
use super::{Home, Served, agent, text_of};
use crate::catalogue::pasted;

#[test]
fn an_entry_shows_what_identify_knows() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let page = |text: &str, rule: &str| {
        let submission = pasted(text, rule.parse().ok(), by("")).unwrap();
        server.page(&format!(
            "/entries/{}",
            home.open().add(&submission).unwrap().entry.id
        ))
    };
    let facts =
        |page: &str| json!(["cells", "heat", "rotor", "volatility", "parts"].map(|id| text_of(page, id)));
    assert_eq!(
        facts(&page("3o!", "Life")),
        json!(["3, in a box of 1 × 3", "4", "4 cells", "0.8", null])
    );
    assert_eq!(
        facts(&page("xq4_153", "Life")),
        json!(["5, in a box of 3 × 3", "4", null, null, null])
    );
    let several = page("3o4b3o4b2o$14b2o!", "Life");
    assert_eq!(text_of(&several, "parts").unwrap(), "2 × blinker, 1 × block");
    assert!(several.contains("<a href=\"/entries/1\">blinker</a>"));
    assert!(page("2CD$2C!", "LifeHistory").contains("xs4_33"));
}

#[test]
fn an_entry_shows_its_soup_and_its_sightings_as_the_command_line_does() {
    let home = Home::with(VERSION_2);
    let server = Served::new(&home, &[]);
    let entry = home.json(&["catalogue", "show", "block"]);
    let page = server.page(&format!("/entries/{}", entry["id"]));
    let shown = home.run(&["catalogue", "show", "block"]);
    for id in ["soup", "seen"] {
        let line = format!("\n{id}: {}\n", text_of(&page, id).unwrap());
        assert!(shown.contains(&line), "{line} is not in {shown}");
    }
    assert_eq!(server.get(&format!("/api/v1/entries/{}", entry["id"])).1, entry);
    assert_eq!(text_of(&server.page("/entries/2"), "seen"), None);
}

#[test]
fn a_wrong_filter_is_said_beside_its_field_with_the_rules_that_are_held() {
    let home = Home::new();
    for name in ["glider", "block", "star-wars-ship"] {
        home.open().add(&classic(name, by(""))).unwrap();
    }
    let server = Served::new(&home, &[]);
    let query = "/?q=gl&rule=Lfie&kind=spaceship&period=four&order=largest";
    let mut response = agent().get(server.at(query)).call().unwrap();
    let page = response.body_mut().read_to_string().unwrap();
    assert_eq!(response.status(), 400);
    assert!(text_of(&page, "rule-message").unwrap().contains("Lfie"));
    assert_eq!(
        text_of(&page, "period-message").unwrap(),
        "expected a whole number"
    );
    assert_eq!(
        text_of(&page, "held-rules").unwrap(),
        "This catalogue has B2/S345/C4 (StarWars) B3/S23 (Life)"
    );
    for kept in [
        "value=\"gl\"",
        "value=\"Lfie\"",
        "value=\"four\"",
        "selected>spaceship",
        "selected>largest",
    ] {
        assert!(page.contains(kept), "{kept}");
    }
}

#[test]
fn a_rule_with_a_mark_in_its_name_links_to_its_entries() {
    let home = Home::new();
    let lone = pasted("o!", "R2,C2,S0,B8,N+".parse().ok(), by("")).unwrap();
    assert!(
        home.open()
            .add(&lone)
            .unwrap()
            .entry
            .rule
            .to_string()
            .ends_with('+')
    );
    let server = Served::new(&home, &[]);
    let page = server.page("/entries/1");
    let link = page.split('"').find(|part| part.starts_with("/?rule=")).unwrap();
    assert_eq!(text_of(&server.page(link), "count").unwrap(), "1 entry");
}
