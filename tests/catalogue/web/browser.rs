//! What the tests ask of a browser.

use serde_json::{Value, json};

/// WebDriver's code for the key.
pub const ENTER: char = '\u{e007}';

/// A call that takes a selector waits for its element to be there.
pub trait Browser {
    fn go(&self, url: &str);
    fn back(&self);
    fn wait_for(&self, selector: &str);
    fn click(&self, selector: &str);
    fn clear(&self, selector: &str);
    fn press(&self, selector: &str, keys: &str);
    fn evaluate(&self, expression: &str) -> Value;
    fn resize(&self, width: u32);

    /// Does something that leads to another page, and waits for that page.
    fn leave_by(&self, action: impl FnOnce()) {
        self.evaluate("document.body.dataset.left = 1");
        action();
        self.wait_for("body:not([data-left]) footer");
    }

    fn follow(&self, selector: &str) {
        self.leave_by(|| self.click(selector));
    }

    fn fill(&self, field: &str, text: &str) {
        let selector = format!("[name={field}]");
        self.clear(&selector);
        self.press(&selector, text);
    }

    /// One property of each element that matches.
    fn all(&self, selector: &str, property: &str) -> Value {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(element => element.{property})",
            json!(selector)
        ))
    }

    fn text(&self, selector: &str) -> String {
        let texts = self.all(selector, "textContent");
        texts[0]
            .as_str()
            .unwrap_or_else(|| panic!("no {selector}"))
            .trim()
            .into()
    }
}
