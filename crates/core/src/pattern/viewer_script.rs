//! LifeViewer's scripts: commands between `[[` and `]]`, which may span lines. They are never run.

use super::notice::Notice;

/// The commands that add or remove cells. The rest only change how the pattern is shown.
const CHANGING_CELLS: [&str; 5] = ["PASTE", "RANDCELLS", "RANDOMIZE", "RANDOMIZE2", "KILLGLIDERS"];

#[derive(Default)]
pub struct ViewerScript {
    is_open: bool,
    /// The first command that changes cells, and its line.
    change: Option<(&'static str, u64)>,
}

impl ViewerScript {
    pub fn see(&mut self, line: &str, number: u64) {
        if !self.is_open && !line.contains("[[") {
            return;
        }
        let mut is_quoted = false;
        for word in line.split_whitespace() {
            // A label's text is no command.
            if !is_quoted {
                self.is_open |= word.contains("[[");
                let bare = word.rsplit("[[").next().unwrap_or(word).trim_end_matches(']');
                let command = CHANGING_CELLS
                    .into_iter()
                    .find(|name| name.eq_ignore_ascii_case(bare));
                if self.is_open && self.change.is_none() {
                    self.change = command.map(|command| (command, number));
                }
                self.is_open &= !word.ends_with("]]");
            }
            is_quoted ^= self.is_open && word.matches('"').count() % 2 == 1;
        }
    }

    /// Whether the next line is inside a script.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn notice(&self) -> Option<Notice> {
        self.change.map(|(command, line)| {
            Notice::new(format!(
                "its LifeViewer script changes cells ({command} on line {line}), and was not run"
            ))
        })
    }
}
