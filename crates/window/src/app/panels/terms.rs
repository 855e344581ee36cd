//! What the window's terms mean, for a newcomer who points at one.

use egui::Response;

const TERMS: &[(&str, &str)] = &[
    (
        "Age",
        "Under a rule with two states, live cells go from their own colour to blue as they grow old.",
    ),
    (
        "Activity",
        "What is changing glows, and what has settled fades. Blinkers count as settled.",
    ),
    ("Trails", "Cells that have died fade away."),
    ("Envelope", "Marks every cell that the view has shown alive."),
    (
        "Follow",
        "Keeps the selected object in the middle as it moves, or else all the live cells.",
    ),
    (
        "Keep fitting",
        "Zooms out as the pattern grows, and in as it shrinks.",
    ),
    (
        "apgcode",
        "An apgcode, such as xq4_153, names an object whatever its place, turn and phase. xs is a still life, xp an oscillator and xq a spaceship. The number is its cells if it is still, or else its period.",
    ),
    (
        "heat",
        "Heat is how many cells change in a generation, on average. The rotor is the cells that ever change, and volatility is their share of all that are ever alive.",
    ),
    (
        "Birth",
        "A dead cell with one of these numbers of live neighbours is born.",
    ),
    (
        "Survival",
        "A live cell with one of these numbers of live neighbours survives.",
    ),
    (
        "Text",
        "The rule in any notation that Golly knows, such as B36/S23, or a name, such as WireWorld.",
    ),
    (
        "Cayley table",
        "The group's multiplication table: the row's state times the column's.",
    ),
    ("Density", "The share of cells that a random fill makes alive."),
    (
        "Seed",
        "The number that a random fill comes from. The same seed gives the same cells.",
    ),
    (
        "Generation",
        "Type one to go there, such as 5000, 10^12, +30 or -30.",
    ),
    (
        "Speed",
        "Generations a second; max; or generations a frame, like step 64.",
    ),
    (
        "Every",
        "Shows only every so many generations, so that a gun of that period stands still. Tab goes as far.",
    ),
    ("Glow", "Live cells shed a soft light."),
    (
        "engine",
        "The GPU steps every cell. HashLife remembers what it has seen, and so jumps far in regular patterns.",
    ),
    (
        "Universes",
        "Each is a ring of bits with its own rule, drawn one generation a row. A sweep XORs each bit in turn with the one to its left (L) or right (R). 1 and 2 sweep in opposite directions.",
    ),
    (
        "W rule",
        "Wolfram's number for an elementary automaton, 0 to 255.",
    ),
    (
        "God mode",
        "Keeps the earlier sizes of ring on screen when you go on to another.",
    ),
    (
        "Scroll",
        "Scrolls the rows, instead of turning a page when it is full.",
    ),
    ("Tiled", "Shows each page among copies of itself."),
    (
        "Bits",
        "The ring's cells at this generation. Type others to replace them.",
    ),
    (
        "Token",
        "The password that some servers ask for before they take a discovery.",
    ),
];

/// With the meaning of `term` as its tooltip, if that needs one.
pub fn explained(response: Response, term: &str) -> Response {
    match TERMS.iter().find(|(each, _)| *each == term) {
        Some((_, meaning)) => response.on_hover_text(*meaning),
        None => response,
    }
}
