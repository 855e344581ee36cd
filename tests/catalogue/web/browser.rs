use dihedra::internals::catalogue::{Label, Submission};
use serde_json::json;

use super::super::{AWKWARD, by, classic, numbered};
use super::webdriver::Browser;
use super::{Home, Served};

#[test]
fn a_visitor_submits_browses_filters_and_downloads() {
    let home = Home::new();
    let server = Served::new(&home, &["--token", "test-token"]);
    let browser = Browser::new();
    browser.go(&server.url);
    assert!(browser.text("#count").starts_with("Nothing has been found yet"));

    let submit = |pattern: &str, discoverer: &str| {
        [
            ("pattern", pattern),
            ("discoverer", discoverer),
            ("token", "test-token"),
        ]
        .iter()
        .for_each(|(field, text)| browser.fill(field, text));
        browser.follow("form button");
    };
    browser.follow("#to-form");
    browser.fill("name", "walker");
    submit("2o!", "first-finder");
    assert!(browser.text("[role=alert]").ends_with("dies at generation 1"));
    assert_eq!(
        browser.all("[name=pattern], [name=name], [name=token]", "value"),
        json!(["2o!", "walker", ""])
    );
    submit("x = 3, y = 3\nbo$2bo$3o!", "first-finder");
    assert!(browser.text("[role=status]").contains("has been added"));
    assert_eq!(
        ["h1", "#apgcode", "#period"].map(|part| browser.text(part)),
        ["walker", "xq4_153", "4"]
    );
    assert!(browser.text("#speed").starts_with("c/4 diagonal"));

    browser.follow("#to-form");
    submit("OOO\nO..\n.O.", "second-finder");
    assert!(browser.text("[role=status]").contains("already here"));
    assert_eq!(browser.text("#discoverer"), "first-finder");
    let download = server.bytes(browser.all("#download", "pathname")[0].as_str().unwrap());
    let saved = Submission::from_text(str::from_utf8(&download).unwrap(), None, by("")).unwrap();
    assert_eq!(saved.cells, home.entries()[0].cells().unwrap());

    for number in 0..26 {
        home.open().add(&numbered(number, by("a&b"))).unwrap();
    }
    browser.go(&server.url);
    assert_eq!(browser.text("#count"), "27 entries");
    assert_eq!(browser.all(".cards img", "naturalWidth"), json!(vec![360; 24]));
    assert_eq!(
        browser.evaluate("getComputedStyle(document.querySelector('.cards')).display"),
        "grid"
    );
    browser.fill("q", "a&b");
    browser.follow("form button");
    browser.follow("[rel=next]");
    assert_eq!(
        browser.all(".cards a", "pathname"),
        json!(["/entries/3", "/entries/2"])
    );
    browser.fill("q", "");
    browser.choose("kind", "spaceship");
    browser.follow("form button");
    assert_eq!(
        browser.all(".cards strong, [name=kind] :checked", "textContent"),
        json!(["spaceship", "walker"])
    );

    browser.go(&server.at("/entries/99"));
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
    let browser = Browser::new();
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
    browser.follow("form button");
    assert_sound();
    assert_eq!(
        (browser.text(".cards strong"), browser.all("[name=q]", "value")),
        (markup.into(), json!([markup]))
    );
    browser.fill("rule", "<img id=x>");
    browser.follow("form button");
    assert_sound();

    browser.follow("#to-form");
    ["pattern", "rule", "name", "discoverer", "note"]
        .iter()
        .for_each(|field| browser.fill(field, markup));
    browser.follow("form button");
    assert_sound();
    assert_eq!(browser.all("form [name]", "value"), json!(vec![markup; 5]));

    // Even a script that did get into a page would not run.
    let script = "Object.assign(document.createElement('script'), { text: 'window.ran = true' })";
    assert_eq!(
        browser.evaluate(&format!("document.body.append({script}), window.ran ?? false")),
        false
    );
}
