//! What a visitor does, in a real browser.

use dihedra_catalogue::Label;
use serde_json::json;

use super::super::{AWKWARD, by, classic, numbered};
use super::browser::{Browser, ENTER};
use super::chromium::Chromium;
use super::{Home, Served, agent};
use crate::catalogue::pasted;

#[test]
fn a_visitor_submits_browses_filters_and_downloads() {
    let home = Home::new();
    let server = Served::new(&home, &["--token", "test-token"]);
    visit(&Chromium::new(), &server.url, &server, &home);
}

/// `server` has no entries, takes the token `test-token`, and is reached at `url`.
pub fn visit(browser: &impl Browser, url: &str, server: &Served, home: &Home) {
    browser.go(url);
    assert!(browser.text("#count").starts_with("Nothing has been found yet"));
    submit_a_glider(browser, url, server);
    submit_it_again(browser);
    let download = server.bytes(browser.all("#download", "pathname")[0].as_str().unwrap());
    let saved = pasted(str::from_utf8(&download).unwrap(), None, by("")).unwrap();
    assert_eq!(saved.cells, home.entries()[0].cells().unwrap());
    browse(browser, url, home);
    take_an_offer(browser);
}

fn submit_a_glider(browser: &impl Browser, url: &str, server: &Served) {
    browser.follow("#to-form");
    assert_eq!(
        browser.all("header a", "pathname"),
        json!(["/", "/"]),
        "no link leads to an empty form"
    );
    browser.fill("name", "walker");
    browser.fill("pattern", "\n2o!");
    browser.fill("token", "test-token");
    browser.follow("#run");
    assert!(browser.text("#pattern-message").ends_with("dies at generation 1"));
    assert_eq!(
        browser.all("[name=pattern], [name=name]", "value"),
        json!(["\n2o!", "walker"])
    );

    browser.fill("pattern", "#O first-finder\nx = 3, y = 3\nbo$2bo$3o!");
    browser.follow("#run");
    assert!(browser.text("[role=status]").contains("not added yet"));
    assert_eq!(browser.all("[name=discoverer]", "value"), json!(["first-finder"]));

    // The first click of two is answered where the visitor never sees it.
    let form = browser.evaluate("new URLSearchParams(new FormData(document.forms[0])).toString()");
    let form = form.as_str().unwrap().replace("%0A", "%0D%0A");
    assert_eq!(
        agent().post(server.at("/submit")).send(form).unwrap().status(),
        303
    );
    browser.follow("#run");
    assert!(browser.text("[role=status]").contains("has been added"));
    assert_eq!(
        ["h1", "#apgcode", "#period", "#known-as"].map(|part| browser.text(part)),
        ["walker", "xq4_153", "4", "glider"]
    );
    assert!(browser.text("#speed").starts_with("c/4 diagonal"));

    let address = format!("{url}/entries/1");
    assert_eq!(browser.evaluate("location.href"), address);
    browser.go(&address);
    assert_eq!(browser.all("[role=status]", "textContent"), json!([]));
}

fn submit_it_again(browser: &impl Browser) {
    browser.follow("#to-form");
    browser.fill("pattern", "OOO\nO..\n.O.");
    browser.fill("discoverer", "second-finder");
    browser.fill("note", "mine");
    browser.fill("token", "test-token");
    browser.follow("#run");
    assert!(browser.text("[role=status]").contains("already here"));
    browser.follow("#known");
    browser.back();
    assert_eq!(browser.all("[name=note]", "value"), json!(["mine"]));
    browser.follow("#known");
    assert_eq!(browser.text("#discoverer"), "first-finder");
}

fn take_an_offer(browser: &impl Browser) {
    browser.follow("#to-form");
    browser.fill("pattern", "4o!");
    browser.fill("name", "row");
    for token in ["a-guess", "test-token"] {
        browser.fill("token", token);
        browser.follow("#run");
        // The refused form is still there after a look at the list.
        browser.follow("header nav a");
        browser.back();
        assert_eq!(
            browser.all("[name=pattern], [name=name]", "value"),
            json!(["4o!", "row"])
        );
    }
    // Enter runs the pattern again, and takes no offer.
    browser.leave_by(|| browser.press("[name=discoverer]", &format!("third-finder{ENTER}")));
    assert_eq!(browser.text("[name=object]"), "beehive");
    browser.follow("[name=object]");
    assert!(browser.text("#object").starts_with("beehive: still life"));
    browser.follow("#run");
    assert_eq!(
        ["h1", "#discoverer"].map(|part| browser.text(part)),
        ["beehive", "third-finder"]
    );
}

fn browse(browser: &impl Browser, url: &str, home: &Home) {
    for number in 0..26 {
        home.open().add(&numbered(number, by("a&b"))).unwrap();
    }
    browser.go(url);
    assert_eq!(browser.text("#count"), "27 entries");
    assert_eq!(browser.all(".cards img", "naturalWidth"), json!(vec![360; 24]));
    assert_eq!(
        browser.evaluate("getComputedStyle(document.querySelector('.cards')).display"),
        "grid"
    );
    browser.fill("q", "a&b");
    browser.fill("rule", "Lfie");
    browser.follow("#filter");
    assert!(browser.text("#rule-message").contains("Lfie"));
    assert_eq!(
        browser.all("[name=q], :focus, #rules option", "value"),
        json!(["a&b", "Lfie", "B3/S23"])
    );
    browser.follow("#held-rules a");
    let least_side = "getBoundingClientRect().height >= 44 && element.offsetWidth >= 44";
    assert_eq!(
        browser.all("[rel=next], #filter, header a", least_side),
        json!(vec![true; 5])
    );
    browser.follow("[rel=next]");
    assert_eq!(
        browser.all(".cards a", "pathname"),
        json!(["/entries/3", "/entries/2"])
    );
    browser.fill("q", "");
    browser.press("[name=kind]", "spaceship");
    browser.follow("#filter");
    assert_eq!(
        browser.all(".cards strong, [name=kind] :checked", "textContent"),
        json!(["spaceship", "walker"])
    );

    browser.go(&format!("{url}/entries/99"));
    assert_eq!(browser.text("[role=alert]"), "there is no such entry");
}

#[test]
fn text_stays_text_and_inside_the_page() {
    let home = Home::new();
    let markup = "\"></title></textarea></pre><script id=x>document.title = 1</script><img id=x>";
    let label = Label {
        name: markup.into(),
        note: format!("{AWKWARD}{markup}{}", "W".repeat(1500)),
        ..by(AWKWARD)
    };
    let entry = home.open().add(&classic("pulsar", label)).unwrap().entry;
    let server = Served::new(&home, &[]);
    let browser = Chromium::new();
    browser.resize(500);
    let assert_sound = || {
        assert_eq!(browser.all("#x, script", "outerHTML"), json!([]));
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
            true
        );
    };

    browser.go(&server.at("/entries/1"));
    assert_sound();
    let Label {
        name,
        note,
        discoverer,
        ..
    } = entry.label;
    assert_eq!(
        ["h1", ".note", "#discoverer"].map(|part| browser.text(part)),
        [name, note, discoverer]
    );

    browser.go(&server.url);
    browser.fill("q", markup);
    browser.follow("#filter");
    assert_sound();
    assert_eq!(
        (browser.text(".cards strong"), browser.all("[name=q]", "value")),
        (markup.into(), json!([markup]))
    );
    browser.fill("rule", "<img id=x>");
    browser.follow("#filter");
    assert_sound();

    browser.follow("#to-form");
    ["pattern", "rule", "name", "discoverer", "note"]
        .iter()
        .for_each(|field| browser.fill(field, markup));
    browser.follow("#run");
    assert_sound();
    assert_eq!(browser.all("label [name]", "value"), json!(vec![markup; 5]));

    // Even a script that did get into a page would not run.
    let script = "Object.assign(document.createElement('script'), { text: 'window.ran = true' })";
    assert_eq!(
        browser.evaluate(&format!("document.body.append({script}), window.ran ?? false")),
        false
    );
}
