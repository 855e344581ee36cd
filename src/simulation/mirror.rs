//! Makes any engine drawable, by copying its cells to a board after each change.

use std::time::Instant;

use crate::engine::{Census, Engine};
use crate::error::Result;
use crate::gpu::{Board, Gpu, page_rows};
use crate::grid::{Patch, Point, Rect, Size, Soup, Space};
use crate::rule::Rule;

pub struct Mirrored {
    engine: Box<dyn Engine>,
    board: Board,
    /// For a ring: the generations of the present page.
    page: Option<Patch>,
    pub scrolls: bool,
    changed: bool,
    census: Census,
}

impl Mirrored {
    pub fn new(gpu: &Gpu, engine: Box<dyn Engine>) -> Result<Self> {
        let (rule, cells) = (engine.rule(), engine.space().area().size().width);
        let page = matches!(rule, Rule::Ring(_)).then(|| Size::new(cells, page_rows(cells)));
        let board = Board::new(gpu, rule, page.map_or(engine.space(), Space::Dead))?;
        let page = page.map(|size| Patch::new(size.centred(), 1));
        Ok(Self {
            engine,
            board,
            page,
            scrolls: false,
            changed: true,
            census: Census::default(),
        })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    fn clear_page(&mut self) {
        self.page = self.page.take().map(|page| Patch::new(page.area(), 1));
    }

    fn keep_row(&mut self) -> Result<()> {
        let Some(area) = self.page.as_ref().map(Patch::area) else {
            return Ok(());
        };
        let row = self.engine.generation() % area.size().height;
        if row == 0 && !self.scrolls {
            self.clear_page();
        }
        let ring = self.engine.read(&[self.engine.space().area()])?.remove(0);
        let ring = ring.moved_to(Point::new(area.left, area.top + row as i64));
        self.page.iter_mut().for_each(|page| page.copy_from(&ring));
        Ok(())
    }

    fn refresh(&mut self) -> Result<()> {
        let patches = match &self.page {
            Some(page) => vec![page.clone()],
            None => {
                let areas = [self.board.live_areas()?, self.engine.occupied()?].concat();
                self.engine.read(&areas)?
            }
        };
        self.board.write(&patches)?;
        self.census = Census {
            generation: self.engine.generation(),
            population: self.engine.population()?,
        };
        self.board.count()
    }
}

impl Engine for Mirrored {
    fn rule(&self) -> Rule {
        self.engine.rule()
    }

    fn space(&self) -> Space {
        self.engine.space()
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.engine.set_generation(generation);
        self.clear_page();
        self.changed = true;
    }

    fn advance(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        let before = self.generation();
        if self.changed {
            self.keep_row()?;
        }
        while self.generation() < target {
            self.engine.step(1)?;
            self.keep_row()?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        if std::mem::take(&mut self.changed) || self.generation() != before {
            self.refresh()?;
        }
        Ok(self.generation() >= target)
    }

    fn census(&self) -> Census {
        self.census
    }

    fn reset(&mut self, soup: Option<&Soup>) -> Result<()> {
        self.set_generation(self.generation());
        self.engine.reset(soup)
    }

    fn write(&mut self, patches: &[Patch]) -> Result<()> {
        self.changed = true;
        self.engine.write(patches)
    }

    fn read(&mut self, areas: &[Rect]) -> Result<Vec<Patch>> {
        self.engine.read(areas)
    }

    fn occupied(&mut self) -> Result<Vec<Rect>> {
        self.engine.occupied()
    }
}
