//! The names above the rings. Each is as long as its room allows, so that none touches the next.

use dihedra_core::rule::Rule;
use egui::{Align2, Color32, FontId, Painter, Rect, vec2};

use super::rings::short_name;
use crate::workbench::RingStatus;

/// The least space between two labels, in points.
const GAP: f32 = 6.0;

/// What a ring's label may say and in what size of type, the fullest first.
fn wordings(ring: &RingStatus) -> [(String, f32); 4] {
    let name = Rule::Ring(ring.rule).to_string();
    let short = short_name(ring.rule);
    let restart = if ring.has_started_over {
        " · started over"
    } else {
        ""
    };
    [
        (format!("{name} · {}{restart}", ring.size), 13.0),
        (format!("{short} {}{restart}", ring.size), 10.5),
        (format!("{short} {}", ring.size), 10.5),
        (ring.size.to_string(), 10.5),
    ]
}

/// `frames` are where the rings are on screen.
pub fn paint(painter: &Painter, rings: &[RingStatus], frames: &[Rect], ink: Color32) {
    let mut taken: Vec<Rect> = Vec::new();
    for (index, (ring, frame)) in rings.iter().zip(frames).enumerate() {
        if !frame.expand(20.0).intersects(painter.clip_rect()) {
            continue;
        }
        let ink = if ring.is_focused {
            ink
        } else {
            ink.gamma_multiply(0.7)
        };
        let next = frames.get(index + 1).filter(|next| next.left() > frame.left());
        let end = next.map_or(f32::INFINITY, |next| next.left() - GAP);
        let labels = wordings(ring).into_iter().map(|(text, size)| {
            let galley = painter.layout_no_wrap(text, FontId::proportional(size), ink);
            (
                Align2::LEFT_BOTTOM.anchor_size(frame.left_top() - vec2(0.0, 2.0), galley.size()),
                galley,
            )
        });
        let is_free = |place: Rect| !taken.iter().any(|other| other.intersects(place));
        if let Some((place, galley)) = labels
            .into_iter()
            .find(|(place, _)| place.right() <= end && is_free(*place))
        {
            painter.galley(place.min, galley, ink);
            taken.push(place);
        }
    }
}
