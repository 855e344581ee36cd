//! MCell: `#RULE`, `#BOARD` and `#WRAP` lines, then run-length cells on `#L` lines. Read only.

use super::fields::Fields;
use super::golly_rule::FileRule;
use super::message::{at_line, quoted};
use super::model::{Pattern, ReadOptions};
use super::prose::undecorated;
use super::runs::{Dialect, RunReader};
use super::text::Text;
use super::unused;
use crate::error::{Error, Result};
use crate::grid::{Point, Rect, Size, Space};

#[derive(Default)]
struct Settings {
    /// The family of the rule, and the line that it is on.
    game: Option<(String, u64)>,
    board: Option<Size>,
    wraps: bool,
}

impl Settings {
    fn file_rule(&self, fields: &Fields, options: &ReadOptions) -> Result<FileRule> {
        // Other games reuse the same digits and slashes with other meanings.
        if let Some((game, line)) = self.game.as_ref().filter(|_| options.rule.is_none())
            && !["life", "generations", "larger than life"].contains(&&*game.to_ascii_lowercase())
        {
            let rule = quoted(fields.rule.as_ref().map_or("", |(rule, _)| rule));
            let cause = format!(
                "the rule {rule} is not supported: it is of MCell's family {}",
                quoted(game)
            );
            return Err(at_line(*line)(Error::input(cause)));
        }
        fields.file_rule(options)
    }
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let mut settings = Settings::default();
    let mut started: Option<(FileRule, RunReader)> = None;
    let mut last_line = 1;
    while let Some(line) = text.filled_line()? {
        if started.is_some() && unused::starts_another(line, &mut fields) {
            break;
        }
        let content = undecorated(line.text);
        let (key, value) = content.split_once([' ', '\t']).unwrap_or((content, ""));
        let value = value.trim();
        match &*key.to_ascii_uppercase() {
            "#L" => {
                let (_, runs) = match &mut started {
                    Some(started) => started,
                    None => {
                        let rule = settings.file_rule(&fields, options)?;
                        let runs = RunReader::new(
                            Dialect::MCell,
                            rule.clone(),
                            Point::default(),
                            None,
                            options.memory,
                        );
                        started.insert((rule, runs))
                    }
                };
                runs.feed(value).map_err(line.locate())?;
                last_line = line.number;
            }
            "#GAME" | "#RULE" | "#GOLLY" if started.is_some() => {
                return Err(line.locate()(Error::input(
                    "the rule must come before the first #L line",
                )));
            }
            "#GAME" => settings.game = Some((value.into(), line.number)),
            // Golly's own name for the rule overrides #GAME and #RULE.
            "#GOLLY" => {
                settings.game = None;
                fields.rule = Some((value.into(), line.number));
            }
            "#RULE" if fields.rule.is_none() => fields.rule = Some((value.into(), line.number)),
            "#BOARD" => settings.board = Some(value.parse().map_err(line.locate())?),
            "#WRAP" => settings.wraps = value != "0",
            "#D" | "#N" | "#C" => fields.comment(line)?,
            _ if started.is_some() && !key.starts_with('#') && content.contains('$') => {
                return Err(line.locate()(Error::input("a line of cells must start with #L")));
            }
            _ => {}
        }
    }
    text.skip_to_end()?;
    let (mut rule, mut cells) = match started {
        Some((rule, runs)) => (rule, runs.finish(false).map_err(at_line(last_line))?),
        None => (settings.file_rule(&fields, options)?, Default::default()),
    };
    if let Some(board) = settings.board {
        rule.space = Some(if settings.wraps {
            Space::Torus(board)
        } else {
            Space::Dead(board)
        });
        if let Some(corner) = cells.bounds().and_then(|live| corner_on(board, live)) {
            cells.translate(corner);
            fields.position = Some(corner);
        }
    }
    Ok(fields.into_pattern(rule, cells))
}

/// MCell centres a pattern with the odd cell of margin before it, which can differ from RLE by one cell.
fn corner_on(board: Size, live: Rect) -> Option<Point> {
    let start = |side: u64, span: u64, end: i64| {
        let margin = side.checked_sub(span)?.div_ceil(2);
        (margin + end as u64 <= side).then(|| margin as i64 - (side / 2) as i64)
    };
    let size = live.size();
    Some(Point::new(
        start(board.width, size.width, live.right)?,
        start(board.height, size.height, live.bottom)?,
    ))
}
