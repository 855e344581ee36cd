//! The pattern in hand, which follows the pointer until a click puts it down.

use std::sync::Arc;

use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point, Rect, Size, Space};
use dihedra_core::pattern::Header;
use dihedra_core::rule::Rule;

use super::Editor;
use crate::workbench::command::PasteMode;
use crate::workbench::status::Held;
use crate::workbench::worker::area::too_large;
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::edits::{erase, fitting_patches, overlay, toggle};
use crate::workbench::worker::scene::Scene;

impl Editor {
    pub fn held(&self) -> Option<&Arc<Held>> {
        self.held.as_ref()
    }

    /// Takes a pattern in hand, with the rule and the notes of its `header`.
    pub fn hold(&mut self, mut cells: Cells, header: Header) -> Result<()> {
        let live = cells
            .bounds()
            .ok_or_else(|| Error::input("that pattern has no live cells"))?;
        if live.size().width.max(live.size().height) > Size::MAX_SIDE {
            return Err(too_large("the pattern"));
        }
        let lattice = header.rule.as_ref().map(Rule::lattice).unwrap_or_default();
        let origin = lattice.shift_at(header.space.unwrap_or(Space::Infinite), header.generation);
        let by = lattice.aligned(Point::new(live.left - origin.x, live.top - origin.y));
        let live = live.union(Rect::cell(Point::new(origin.x + by.x, origin.y + by.y)));
        cells.translate(Point::new(-live.left, -live.top));
        self.held = Some(Arc::new(Held {
            cells,
            size: live.size(),
            rule: header.rule,
            notes: header.notes,
        }));
        Ok(())
    }

    /// Says whether there was a pattern in hand.
    pub fn drop_held(&mut self) -> bool {
        self.held.take().is_some()
    }

    pub fn next_paste_mode(&mut self, context: &WorkerContext) {
        self.paste_mode = PasteMode::ALL[(self.paste_mode as usize + 1) % PasteMode::ALL.len()];
        let (name, meaning) = self.paste_mode.name_and_meaning();
        context.say(format!("A pattern is put down as {name}. {meaning}"));
    }

    /// A pattern that does not fit stays in hand.
    pub(super) fn put_down(&mut self, held: &Held, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let document = scene.world.grid()?;
        let area = held.area_at(context.view.focus_cell(), document.space(), document.generation());
        self.put_down_at(held, area, scene, context)
    }

    /// Puts cells down at their own coordinates, and selects them.
    pub fn put_down_in_place(
        &mut self,
        cells: Cells,
        header: Header,
        scene: &mut Scene,
        context: &WorkerContext,
    ) -> Result<()> {
        let live = cells.bounds().unwrap_or_default();
        self.hold(cells, header)?;
        let Some(held) = self.held.take() else {
            return Ok(());
        };
        let corner = Point::new(
            live.right - held.size.width as i64,
            live.bottom - held.size.height as i64,
        );
        self.put_down_at(&held, Rect::at(corner, held.size), scene, context)?;
        self.select(scene, Some(live));
        Ok(())
    }

    fn put_down_at(
        &mut self,
        held: &Held,
        area: Rect,
        scene: &mut Scene,
        context: &WorkerContext,
    ) -> Result<()> {
        let present = &scene.world.rule();
        let mut cells = held.cells_under(present, usize::MAX);
        cells.translate(area.corner());
        let patches = fitting_patches(scene.world.grid()?, &cells)?;
        scene.change(|world| {
            let document = world.grid()?;
            match self.paste_mode {
                PasteMode::Or => overlay(document, &patches),
                PasteMode::Xor => toggle(document, &patches),
                PasteMode::Copy => erase(document, area).and_then(|()| overlay(document, &patches)),
            }
        })?;
        self.held = None;
        if let Some(own) = held.rule.as_ref().filter(|&own| own != present) {
            let lost = own
                .conversion_to(present)
                .and_then(|conversion| conversion.loss(held.cells.states()));
            let lost = lost
                .map(|notice| format!("\nNote: {notice}."))
                .unwrap_or_default();
            context.say(format!(
                "That pattern was made for {own}, and now runs under {present}.{lost}"
            ));
        }
        Ok(())
    }
}
