//! Golly's notation for a space, which follows a rule and a colon: `T64,48`, `K30*+1,20`, `S30`.

use super::{Edges, Join, Pair, Size, Space};
use crate::error::{Error, Result};

/// A width or a height, with any twist or shift of the two edges of that length.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

fn side(text: &str) -> Result<Side> {
    let (length, rest) = text.split_at(text.find(['*', '+', '-']).unwrap_or(text.len()));
    let shift = rest.strip_prefix('*').unwrap_or(rest);
    match (
        length.parse(),
        if shift.is_empty() { Ok(0) } else { shift.parse() },
    ) {
        (Ok(length @ ..=Size::MAX_SIDE), Ok(by)) if !shift.starts_with(|c: char| c.is_ascii_digit()) => {
            Ok(Side {
                length,
                is_twisted: shift != rest,
                shift: by,
            })
        }
        _ => Err(Error::input(format!(
            "the sides must be two numbers from 1 to {}, or 0 for an endless one",
            Size::MAX_SIDE
        ))),
    }
}

impl Space {
    /// Reads what follows the colon.
    pub fn from_suffix(suffix: &str) -> Result<Self> {
        let text = suffix.split_whitespace().collect::<String>().to_ascii_lowercase();
        let Some((letter @ ("t" | "p" | "k" | "c" | "s"), sides)) = text.split_at_checked(1) else {
            return Err(Error::input(
                "they start with T, P, K, C or S, as a torus does in :T64,48",
            ));
        };
        let (width, height) = match sides.split_once([',', 'x']) {
            Some((width, height)) => (side(width)?, side(height)?),
            None => side(sides).map(|width| {
                (
                    width,
                    Side {
                        is_twisted: false,
                        shift: 0,
                        ..width
                    },
                )
            })?,
        };
        let size = Size::new(width.length, height.length);
        let is_plain = |side: Side| !side.is_twisted && side.shift == 0;
        let (pair, marked, other) = match is_plain(width) {
            true => (Pair::Sides, height, width),
            false => (Pair::TopAndBottom, width, height),
        };
        let refuse = |cause: &str| Err(Error::input(cause));
        let edges = match (letter, size.width, size.height) {
            _ if !is_plain(other) => return refuse("only one pair of edges can be twisted or shifted"),
            ("t" | "p" | "c" | "s", ..) if marked.is_twisted => {
                return refuse("only a Klein bottle takes a `*`");
            }
            ("p" | "c" | "s", ..) if marked.shift != 0 => {
                return refuse("only a torus or a Klein bottle is shifted");
            }
            ("k", ..) if marked.shift != 0 && !marked.is_twisted => {
                return refuse("a Klein bottle's shift is on its twisted edges, as in :K30*+1,20");
            }
            _ if size.cells() == 0 && (marked.shift != 0 || !"tp".contains(letter)) => {
                return refuse("only a plain torus or plane can have an endless side");
            }
            (_, 0, 0) => Edges::Infinite,
            ("t", 0, _) => Edges::Tube(Pair::TopAndBottom),
            ("t", _, 0) => Edges::Tube(Pair::Sides),
            ("p", 0, _) => Edges::Strip(Pair::TopAndBottom),
            ("p", _, 0) => Edges::Strip(Pair::Sides),
            ("t", ..) => Edges::Joined(Join::Shifted(pair, marked.shift)),
            ("p", ..) => Edges::Dead,
            ("k", ..) => Edges::Joined(Join::Klein {
                twisted: pair,
                is_shifted: marked.shift % marked.length as i64 != 0,
            }),
            ("c", ..) => Edges::Joined(Join::CrossSurface),
            _ if size.width != size.height => return refuse("a sphere is square, as in :S30"),
            _ => Edges::Joined(Join::Sphere),
        };
        Ok(Self::new(edges, size))
    }

    /// The suffix, with its colon. The plane has none.
    pub fn suffix(self) -> String {
        let Size { width, height } = self.size_or(Size::new(0, 0));
        let marked = |letter: char, pair: Pair, mark: String| match pair {
            Pair::TopAndBottom => format!(":{letter}{width}{mark},{height}"),
            Pair::Sides => format!(":{letter}{width},{height}{mark}"),
        };
        match self.edges() {
            Edges::Infinite => String::new(),
            Edges::Torus | Edges::Tube(_) => format!(":T{width},{height}"),
            Edges::Dead | Edges::Strip(_) => format!(":P{width},{height}"),
            Edges::Joined(Join::Shifted(pair, shift)) => marked('T', pair, format!("{shift:+}")),
            Edges::Joined(Join::Klein { twisted, is_shifted }) => {
                marked('K', twisted, if is_shifted { "*+1" } else { "*" }.into())
            }
            Edges::Joined(Join::CrossSurface) => format!(":C{width},{height}"),
            Edges::Joined(Join::Sphere) => format!(":S{width}"),
        }
    }
}
