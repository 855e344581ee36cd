//! A grid's edges and its size.

use dihedra_core::grid::{Edges, Join, Pair, Size, Space};
use egui::Ui;

use super::widgets::{Controls, field, field_with, note, row, whole_number};
use crate::workbench::{Command, GridStatus};

const fn klein(twisted: Pair) -> Edges {
    Edges::Joined(Join::Klein {
        twisted,
        is_shifted: false,
    })
}

/// The kinds of edges that have no button of their own.
const OTHER_EDGES: [(&str, Edges); 10] = [
    ("Tube: top joins bottom", Edges::Tube(Pair::TopAndBottom)),
    ("Tube: the sides join", Edges::Tube(Pair::Sides)),
    ("Strip: dead top and bottom", Edges::Strip(Pair::TopAndBottom)),
    ("Strip: dead sides", Edges::Strip(Pair::Sides)),
    (
        "Torus: shifted top and bottom",
        Edges::Joined(Join::Shifted(Pair::TopAndBottom, 1)),
    ),
    (
        "Torus: shifted sides",
        Edges::Joined(Join::Shifted(Pair::Sides, 1)),
    ),
    ("Klein bottle: twisted top and bottom", klein(Pair::TopAndBottom)),
    ("Klein bottle: twisted sides", klein(Pair::Sides)),
    ("Cross-surface", Edges::Joined(Join::CrossSurface)),
    ("Sphere", Edges::Joined(Join::Sphere)),
];

/// A sphere is square, so it grows to the longer side.
fn set_space(edges: Edges, size: Size) -> Command {
    let longer = size.width.max(size.height);
    let is_sphere = edges == Edges::Joined(Join::Sphere);
    Command::SetSpace(Space::new(
        edges,
        if is_sphere {
            Size::new(longer, longer)
        } else {
            size
        },
    ))
}

fn kinds(ui: &mut Ui, controls: &mut Controls, present: Edges, size: Size) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 4.0;
    let common = [Edges::Torus, Edges::Dead, Edges::Infinite];
    for edges in common {
        controls.on_click(
            ui.selectable_label(present == edges, edges.to_string()),
            set_space(edges, size),
        );
    }
    let more = egui::Button::new("more").selected(!common.contains(&present));
    egui::containers::menu::MenuButton::from_button(more).ui(ui, |ui| {
        for (name, edges) in OTHER_EDGES {
            controls.on_click(
                ui.selectable_label(present == edges, name),
                set_space(edges, size),
            );
        }
    });
}

pub fn show(ui: &mut Ui, controls: &mut Controls, grid: GridStatus) {
    let space = grid.space;
    let edges = space.edges();
    let size = space.size_or(grid.last_soup.unwrap_or(Size::new(1024, 1024)));
    row(ui, "Edges", |ui, _| kinds(ui, controls, edges, size));
    let new_size = match space {
        Space::Infinite => None,
        Space::Band { across, .. } => field(ui, "Across", across),
        Space::Torus(_) | Space::Dead(_) | Space::Joined(..) => field(ui, "Size", size),
    };
    if let Some(size) = new_size {
        controls.send(set_space(edges, size));
    }
    let new_join = match space {
        Space::Joined(_, Join::Shifted(pair, shift)) => {
            field_with(ui, "Shift", shift, whole_number).map(|shift| Join::Shifted(pair, shift))
        }
        Space::Joined(
            _,
            Join::Klein {
                twisted,
                mut is_shifted,
            },
        ) if twisted.length(size).is_multiple_of(2) => {
            let is_clicked = ui.checkbox(&mut is_shifted, "Shifted by one cell").clicked();
            is_clicked.then_some(Join::Klein { twisted, is_shifted })
        }
        _ => None,
    };
    if let Some(join) = new_join {
        controls.send(set_space(Edges::Joined(join), size));
    }
    if matches!(space, Space::Band { .. } | Space::Joined(..)) {
        note(ui, format!("A {space}."));
    }
}
