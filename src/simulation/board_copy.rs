//! A copy of an engine's cells on a board, for drawing an engine that has no board of its own.

use dihedra_core::engine::{Engine, PopulationAt};
use dihedra_core::error::Result;
use dihedra_core::grid::{Patch, Point, Size, Space};
use dihedra_core::rule::Rule;
use web_time::Instant;

use crate::gpu::{Board, Gpu, page_rows};

pub struct BoardCopy {
    board: Board,
    /// For a ring: its latest generations, one a row.
    page: Option<Patch>,
    /// Whether a full page goes on in its first row without being cleared.
    pub scrolls: bool,
    /// Whether the cells may have changed since the board was last written.
    is_stale: bool,
    /// The count of the cells that the board shows.
    last_count: PopulationAt,
}

impl BoardCopy {
    pub async fn new(gpu: &Gpu, rule: &Rule, space: Space) -> Result<Self> {
        let width = space.area().size().width;
        let page = rule.is_ring().then(|| Size::new(width, page_rows(width)));
        Ok(Self {
            board: Board::new(gpu, rule, page.map_or(space, Space::Dead)).await?,
            page: page.map(|size| Patch::new(size.centred(), 1)),
            scrolls: false,
            is_stale: true,
            last_count: PopulationAt::default(),
        })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn last_count(&self) -> PopulationAt {
        self.last_count
    }

    pub fn note_edit(&mut self) {
        self.is_stale = true;
    }

    /// The earlier generations no longer lead to the present one.
    pub fn note_restart(&mut self) {
        self.clear_page();
        self.is_stale = true;
    }

    /// As [`Engine::advance`], and then brings the board up to date.
    pub async fn advance(
        &mut self,
        engine: &mut dyn Engine,
        target: u64,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        if self.is_stale {
            self.keep_row(engine).await?;
        }
        while engine.generation() < target {
            self.is_stale = true;
            engine.step_async(1).await?;
            self.keep_row(engine).await?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        if self.is_stale {
            self.refresh(engine).await?;
            self.is_stale = false;
        }
        Ok(engine.generation() >= target)
    }

    fn clear_page(&mut self) {
        self.page = self.page.take().map(|page| Patch::new(page.area(), 1));
    }

    async fn keep_row(&mut self, engine: &mut dyn Engine) -> Result<()> {
        let Some(area) = self.page.as_ref().map(Patch::area) else {
            return Ok(());
        };
        let row = engine.generation() % area.size().height;
        if row == 0 && !self.scrolls {
            self.clear_page();
        }
        let ring = engine.read_async(&[engine.space().area()]).await?.remove(0);
        let ring = ring.moved_to(Point::new(area.left, area.top + row as i64));
        self.page.iter_mut().for_each(|page| page.copy_from(&ring));
        Ok(())
    }

    async fn refresh(&mut self, engine: &mut dyn Engine) -> Result<()> {
        let patches = match &self.page {
            Some(page) => vec![page.clone()],
            None => {
                let areas = [self.board.live_areas().await?, engine.occupied_async().await?].concat();
                engine.read_async(&areas).await?
            }
        };
        self.board.write(&patches).await?;
        self.last_count = PopulationAt {
            generation: engine.generation(),
            population: engine.exact_population_async().await?,
        };
        self.board.count().await
    }
}
