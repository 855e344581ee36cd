use serde_json::{Value, json};

use super::{Home, Served, agent};

fn assert_refused((status, body): (u16, Value), expected: u16, why: &str) {
    assert!(
        status == expected && body["error"].as_str().unwrap().contains(why),
        "{status} {body}, not {why}"
    );
}

#[test]
fn the_server_believes_only_what_it_runs() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let claims = json!({
        "pattern": "xq7_111", "discoverer": "first-finder", "id": 9, "kind": "spaceship", "period": 7,
        "apgcode": "xq7_111", "date": "1970-01-01T00:00:00.000Z",
        "soup": { "seed": "18446744073709551615", "size": "16x16", "density": 0.5 },
    });
    let (status, added) = server.post(&claims, &[]);
    let entry = &added["entry"];
    assert_eq!(
        (status, &added["new"], &entry["soup"]),
        (201, &json!(true), &claims["soup"])
    );
    let facts = ["id", "kind", "period", "apgcode", "name"].map(|key| &entry[key]);
    assert_eq!(json!(facts), json!([1, "oscillator", 2, "xp2_7", "blinker"]));
    assert_ne!(entry["date"], claims["date"]);

    // A stranger cannot even fill in a blank.
    let again = server.post(
        json!({ "pattern": "3o!", "discoverer": "second-finder", "note": "mine" }),
        &[],
    );
    assert_eq!(again, (200, json!({ "new": false, "entry": entry })));
    assert_eq!(
        server.get("/api/v1/entries?kind=oscillator"),
        (200, json!({ "total": 1, "entries": [entry] }))
    );
    assert_eq!(
        server.get("/api/v1/entries?offset=1").1,
        json!({ "total": 1, "entries": [] })
    );
    assert!(
        server.get("/api/v1/entries/1").1["rle"]
            .as_str()
            .unwrap()
            .ends_with("o$o$o!\n")
    );

    home.run(&["catalogue", "remove", "1"]);
    assert_refused(server.get("/api/v1/entries/1"), 404, "no such entry");
}

#[test]
fn no_refusal_names_a_flag_or_a_command() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let check = |message: &str, cause: &str| {
        assert!(message.contains(cause), "expected {cause} in {message}");
        assert!(
            !message.contains("--") && !message.contains("dihedra "),
            "{message}"
        );
    };
    let alert = |response: Result<ureq::http::Response<ureq::Body>, ureq::Error>| {
        let page = response.unwrap().body_mut().read_to_string().unwrap();
        let (_, rest) = page.split_once("role=\"alert\"").expect(&page);
        rest.split("</").next().unwrap().to_owned()
    };
    for (pattern, rule, cause) in [
        ("x = 2, y = 1\nAE!", "", "the file names no rule"),
        ("x = 1, y = 1, rule = Banks-IX\no!", "", "Banks-IX"),
        ("3o!", "Lifelike", "Lifelike"),
        ("3o!", "B3/S23:T8,8", "T8,8"),
        ("3o!", "W30", "W30"),
        ("3o!", "B0/S/C3", "B0"),
        ("b2o$2o$bo!", "", "settles at generation 1103"),
        ("o2000bo!", "", "1024 a side"),
    ] {
        let fields = [("pattern", pattern), ("rule", rule)];
        check(
            &alert(agent().post(server.at("/submit")).send_form(fields)),
            cause,
        );
        let (_, refusal) = server.post(json!({ "pattern": pattern, "rule": rule }), &[]);
        check(refusal["error"].as_str().unwrap(), cause);
    }
    for (query, cause) in [
        ("rule=Lifelike", "Lifelike"),
        ("kind=gun", "kind"),
        ("order=best", "order"),
    ] {
        check(
            &alert(agent().get(server.at(&format!("/?{query}"))).call()),
            cause,
        );
        let (_, refusal) = server.get(&format!("/api/v1/entries?{query}"));
        check(refusal["error"].as_str().unwrap(), cause);
    }
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let pattern = |pattern: &str| json!({ "pattern": pattern }).to_string();
    // Each line doubles the one before, so fifty of them describe more cells than any memory holds.
    let levels = (1..50).map(|node| format!("{} {node} {node} {node} {node}\n", node + 3));
    let vast = format!("[M2]\n*$\n{}", levels.collect::<String>());
    for (body, why) in [
        (pattern(&vast), "too big"),
        ("{".into(), "not JSON"),
        ("[]".into(), "expected an object"),
        ("{}".into(), "missing field `pattern`"),
        (pattern("hello"), "the pattern"),
        (pattern("o!"), "dies at generation 1"),
        (pattern("o2000bo!"), "the limit is 1024 a side"),
        (pattern("x = 0, y = 0\n4000000000o!"), "the limit is 1024 a side"),
        (
            pattern(&format!("{}!", "1000o$".repeat(11))),
            "the limit is 10000",
        ),
        (
            json!({ "pattern": "56o$56o!", "rule": "B36/S125" }).to_string(),
            "had not repeated by generation 1,343",
        ),
        (
            json!({ "pattern": "2o$o!", "rule": "B1/S1" }).to_string(),
            "when it passed the limit",
        ),
        (json!({ "pattern": "o!", "rule": "B0/S/C3" }).to_string(), "B0"),
        (
            json!({ "pattern": "3o!", "note": "n".repeat(2001) }).to_string(),
            "the limit is 2000",
        ),
        (
            json!({ "pattern": "3o!", "name": 7 }).to_string(),
            "name: invalid type",
        ),
        (
            json!({ "pattern": "3o!", "soup": { "seed": "1; ls", "size": "16x16", "density": 0.5 } })
                .to_string(),
            "`seed` must be",
        ),
    ] {
        assert_refused(server.post(body, &[]), 400, why);
    }
    assert_refused(server.post(pattern(&" ".repeat(300_000)), &[]), 413, "256 KiB");
    for query in [
        "limit=501",
        "offset=-1",
        "period=x",
        "kind=gun",
        "rule=B9",
        "order=id;--",
        "q=%00",
    ] {
        assert_eq!(server.get(&format!("/api/v1/entries?{query}")).0, 400, "{query}");
    }
    assert_refused(server.get("/api/v1/entries/x"), 404, "no such entry");
    assert_refused(server.get("/api/v2"), 404, "nothing at this address");
    assert!(home.entries().is_empty());
    assert_eq!(server.get("/api/v1/limits").1["side"], 1024);
}

#[test]
fn a_token_guards_writing_and_not_reading() {
    let home = Home::new();
    std::fs::write(home.0.path().join("token.txt"), "test-token\n").unwrap();
    let server = Served::new(&home, &["--token-file", "token.txt"]);
    let blinker = json!({ "pattern": "3o!" });
    assert_refused(server.post(&blinker, &[]), 401, "only with a token");
    assert_refused(
        server.post(&blinker, &[("Authorization", "Bearer test-toke")]),
        401,
        "wrong",
    );
    let form = agent()
        .post(server.at("/submit"))
        .send("pattern=3o!&token=other")
        .unwrap();
    assert_eq!(form.status(), 403);
    assert_eq!(server.get("/api/v1/entries").1["total"], 0);
    assert_eq!(
        server.post(&blinker, &[("Authorization", "Bearer test-token")]).0,
        201
    );
    for (header, status) in [
        ("bearer test-token", 200),
        ("BEARER  test-token", 200),
        ("Basic test-token", 401),
    ] {
        assert_eq!(
            server.post(&blinker, &[("Authorization", header)]).0,
            status,
            "{header}"
        );
    }
    // An empty token must not quietly mean an open server.
    home.fails(&["serve", "--port", "0", "--token", ""], 2, "a token is");
}

#[test]
fn other_sites_pages_cannot_submit() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let blinker = json!({ "pattern": "3o!" });
    for header in [
        ("Sec-Fetch-Site", "cross-site"),
        ("Origin", "http://elsewhere.invalid"),
        ("Origin", "null"),
    ] {
        assert_refused(server.post(&blinker, &[header]), 403, "another site");
    }
    assert_eq!(server.post(&blinker, &[("Origin", &server.url)]).0, 201);
}

#[test]
fn past_the_rate_a_client_is_told_when_to_come_back() {
    let home = Home::new();
    let server = Served::new(&home, &["--rate", "1"]);
    assert_eq!(server.post(json!({ "pattern": "3o!" }), &[]).0, 201);
    assert_refused(
        server.post(json!({ "pattern": "2o$2o!" }), &[]),
        429,
        "a minute; try again in",
    );
    assert_eq!(server.get("/api/v1/entries").1["total"], 1);
}

#[test]
fn a_port_in_use_is_a_clear_failure() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    home.fails(
        &["serve", "--port", server.url.rsplit(':').next().unwrap()],
        1,
        "cannot listen on 127.0.0.1",
    );
}

#[test]
fn a_patterns_own_name_author_and_comments_fill_the_blanks() {
    let home = Home::new();
    let (_, added) = Served::new(&home, &[]).post(
        json!({ "pattern": "#N slab\n#O finder\n#C two\n#C lines\n2o$2o!", "name": "brick" }),
        &[],
    );
    assert_eq!(
        [
            &added["entry"]["name"],
            &added["entry"]["discoverer"],
            &added["entry"]["note"]
        ],
        ["brick", "finder", "two\nlines"]
    );
}

#[test]
fn an_answer_tells_of_a_second_pattern() {
    let home = Home::new();
    let (_, added) = Served::new(&home, &[]).post(
        json!({ "pattern": "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!" }),
        &[],
    );
    assert_eq!(
        added["notices"],
        json!(["the pattern: a second pattern, from line 3, was not read"])
    );
}

#[test]
fn an_answer_tells_of_a_torus_and_of_comments_that_were_cut() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let pattern = format!("#C {}\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!", "é".repeat(2001));
    let (_, added) = server.post(json!({ "pattern": pattern }), &[]);
    assert_eq!(added["entry"]["note"], "é".repeat(2000));
    let notices = added["notices"].to_string();
    assert!(
        notices.contains("torus") && notices.contains("first 2000 characters"),
        "{notices}"
    );
    let dying = json!({ "pattern": "x = 2, y = 1, rule = B3/S23:T2,8\n2o!" });
    assert_refused(
        server.post(dying, &[]),
        400,
        "dies at generation 1; the pattern is for a",
    );
}

#[cfg(unix)]
#[test]
fn a_stopped_server_leaves_everything_in_the_one_file() {
    let home = Home::new();
    let copy = Home::new();
    let mut served = Served::new(&home, &[]);
    assert_eq!(served.post(json!({ "pattern": "xs4_33" }), &[]).0, 201);
    assert_eq!(served.get("/api/v1/entries").1["total"], 1);
    let (status, refusal) =
        super::status_and_json(super::agent().delete(served.at("/api/v1/entries")).call());
    assert!(status == 405 && refusal["error"].is_string());

    let server = &mut served.process.0;
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", server.id())])
        .status()
        .unwrap();
    assert!(server.wait().unwrap().success());
    std::fs::copy(home.file(), copy.file()).unwrap();
    assert_eq!(copy.entries().len(), 1);
}
