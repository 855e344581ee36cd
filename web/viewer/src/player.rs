//! One pattern that plays on a canvas.

use std::time::Duration;

use dihedra::link::Link;
use dihedra::render::Passage;
use dihedra::simulation::{EngineName, Source, Start};
use dihedra::{Backend, Error, Grid, Result};
use dihedra_core::analysis::ring::parse_generation;
use dihedra_core::engine::{Engine, anchor};
use dihedra_core::grid::{Rect, Size};
use dihedra_core::view::{
    Camera, GenerationClock, Look, Palette, Position, Speed, Viewport, Zoom, parse_step,
};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use web_time::Instant;

use crate::Device;
use crate::canvas::Canvas;

/// The longest that a frame steps for.
const TURN: Duration = Duration::from_millis(10);
/// The same on the way to a link's generation. The page is free while a GPU works, and each frame leaves the GPU idle
/// for a moment.
const TURN_ON_THE_WAY: Duration = Duration::from_millis(100);
/// For a soup that is given none.
const DEFAULT_SIZE: Size = Size::new(256, 256);
/// In points.
const LARGEST_FITTED_CELL: f64 = 16.0;

#[wasm_bindgen]
pub struct Player {
    grid: Grid,
    canvas: Canvas,
    palette: Palette,
    look: Look,
    speed: Speed,
    step: u64,
    /// The generation to work towards.
    goal: u64,
    /// While playing.
    clock: Option<GenerationClock>,
    /// Where the link asks to look, until the first frame.
    position: Option<Position>,
    /// `None` before the first frame.
    camera: Option<Camera>,
    /// The camera that shows all the cells. The view follows it until the user moves it.
    fitted: Option<Camera>,
    keeps_fitting: bool,
    /// The generation and the camera of the last picture.
    last_drawn: Option<(u64, Camera)>,
    link: Option<Link>,
}

fn start_of(link: &Link, file: Option<Vec<u8>>, backend: &Backend) -> Result<Start> {
    if link.has("ring") {
        return Err(Error::input("rings with edited bits open only in Dihedra itself"));
    }
    let mut request = link.request(backend.context())?;
    match (file, &request.source) {
        (Some(_), Some(_)) => return Err(Error::input("it is given two patterns")),
        (Some(bytes), None) => request.source = Some(Source::Bytes(bytes.into(), "the pattern")),
        (None, _) => {}
    }
    request.resolve(DEFAULT_SIZE)
}

impl Player {
    async fn new(
        device: Device,
        element: HtmlCanvasElement,
        fragment: String,
        file: Option<Vec<u8>>,
    ) -> Result<Self> {
        let mut link: Link = fragment.parse()?;
        let mut start = start_of(&link, file.clone(), &device.backend)?;
        let generation = |text: &str| -> Result<u64> {
            u64::try_from(parse_generation(text)?)
                .map_err(|_| Error::input("only Dihedra itself goes past 2^64"))
        };
        let goal = link.get_with("from", generation)?.unwrap_or(start.generation);
        if goal < start.generation {
            return Err(Error::input(format!(
                "nothing is known from before generation {}",
                start.generation
            )));
        }
        // Dihedra itself is to show the same soup, on the same grid.
        if let Some(soup) = start.soup() {
            for (name, value) in [
                ("soup", soup.seed.to_string()),
                ("size", soup.area.size().to_string()),
            ] {
                if !link.has(name) {
                    link.add(name, value);
                }
            }
        }
        let fits = file.is_none_or(|bytes| link.add_file(&bytes).is_ok());
        let step = link.get_with("step", parse_step)?;
        let position = link.get("at")?;
        Ok(Self {
            palette: Palette::themed(&start.rule, link.get("theme")?.unwrap_or_default()),
            look: link.get("look")?.unwrap_or_default(),
            speed: link
                .get("speed")?
                .or(step.map(Speed::Jumps))
                .unwrap_or(Speed::of(15.0)),
            step: step.unwrap_or(1),
            grid: device.backend.load_async(&mut start).await?,
            canvas: Canvas::new(&device, element)?,
            goal,
            clock: None,
            keeps_fitting: !link.has("at"),
            position,
            camera: None,
            fitted: None,
            last_drawn: None,
            link: fits.then_some(link),
        })
    }

    /// The grid or a ring's page, or else the live cells with some room around them.
    async fn extent(&mut self) -> Result<Rect> {
        let simulation = self.grid.simulation_mut();
        Ok(match (simulation.layer(), simulation.space().size()) {
            (Some(page), _) if simulation.rule().is_ring() => page.shown,
            (_, Some(_)) => simulation.space().area(),
            (_, None) => simulation.extent_async().await?.grown(1),
        })
    }

    /// Returns whether the view is still on its way.
    async fn move_camera(&mut self, viewport: Viewport, scale: f64, glides: bool) -> Result<bool> {
        let simulation = self.grid.simulation();
        let space = simulation.space();
        let anchor = simulation
            .layer()
            .filter(|_| simulation.rule().is_ring())
            .map_or(anchor(space), |page| page.shown.corner());
        let new = Camera::new(viewport, anchor).with_lattice(simulation.rule().lattice());
        let camera = self.camera.get_or_insert(new);
        camera.viewport = viewport;
        self.position
            .take()
            .inspect(|position| camera.place(position.magnified(scale)));
        if !self.keeps_fitting {
            return Ok(false);
        }
        let (area, pixels) = (
            self.extent().await?,
            [0, 0, viewport[0] as i32, viewport[1] as i32],
        );
        let is_first = self.fitted.is_none_or(|fitted| fitted.viewport != viewport);
        let fitted = self.fitted.get_or_insert(new);
        if is_first || !fitted.shows_within(area, pixels) {
            // On the plane, the margin lets the cells move for a while before the view has to.
            let margin = space
                .size()
                .map_or(3 + area.size().width.min(area.size().height) / 6, |_| 0);
            *fitted = new;
            fitted.fill(
                area.grown(margin as i64),
                (LARGEST_FITTED_CELL * scale) as u32,
                pixels,
            );
        }
        let shown = self.camera.filter(|_| glides && !is_first);
        self.camera = Some(shown.map_or(*fitted, |shown| shown.towards(fitted, 0.12)));
        Ok(self.camera != self.fitted)
    }

    async fn next_frame(&mut self, viewport: Viewport, scale: f64, glides: bool) -> Result<bool> {
        let (now, position) = (Instant::now(), self.grid.generation());
        if let Some(clock) = self.clock.as_mut().filter(|_| position >= self.goal) {
            let owed = clock
                .due(now, self.speed, position, self.step)
                .saturating_sub(position);
            self.goal = position + owed / self.step * self.step;
        }
        let simulation = self.grid.simulation_mut();
        let is_on_the_way = self.clock.is_none() && self.camera.is_some();
        let turn = match simulation.engine_name() {
            EngineName::Gpu if is_on_the_way => TURN_ON_THE_WAY,
            _ => TURN,
        };
        let has_arrived = simulation.advance_async(self.goal, Some(now + turn)).await?;
        let is_gliding = self.move_camera(viewport, scale, glides).await?;
        let shown = self.camera.map(|camera| (self.grid.generation(), camera));
        // Only whole steps are drawn, so that a gun of that period stands still.
        let is_due = shown != self.last_drawn && (has_arrived || self.step == 1)
            || has_arrived && self.clock.is_none();
        if let Some((generation, camera)) = shown.filter(|_| is_due) {
            let passage = match self.last_drawn.replace((generation, camera)) {
                None => Passage::Replaced,
                Some((last, _)) if last < generation => Passage::Ran,
                Some(_) => Passage::Stood,
            };
            self.canvas
                .draw(
                    self.grid.simulation_mut().drawing(),
                    camera,
                    &self.palette,
                    self.look,
                    passage,
                )
                .await?;
        }
        Ok(self.clock.is_some() || !has_arrived || is_gliding)
    }

    fn move_freely(&mut self, change: impl FnOnce(&mut Camera)) {
        self.camera.as_mut().map(change);
        (self.keeps_fitting, self.fitted) = (false, None);
    }
}

#[wasm_bindgen]
impl Player {
    /// What a link's `fragment` says. If a `file` is given, it has the cells.
    pub fn open(
        device: &Device,
        canvas: HtmlCanvasElement,
        fragment: String,
        file: Option<Vec<u8>>,
    ) -> js_sys::Promise {
        let opening = Self::new(device.clone(), canvas, fragment, file);
        wasm_bindgen_futures::future_to_promise(async { Ok(opening.await.map_err(JsError::from)?.into()) })
    }

    /// Steps as far as is due, and draws. Returns whether another frame is needed.
    pub async fn frame(
        &mut self,
        width: u32,
        height: u32,
        scale: f64,
        glides: bool,
    ) -> Result<bool, JsError> {
        Ok(self
            .next_frame([width, height].map(|side| side.clamp(1, 4096)), scale, glides)
            .await?)
    }

    #[wasm_bindgen(js_name = setPlaying)]
    pub fn set_playing(&mut self, plays: bool) {
        if !plays && self.clock.is_some() && self.step == 1 {
            self.goal = self.grid.generation();
        }
        self.clock = plays.then(|| GenerationClock::starting(self.goal, Instant::now()));
    }

    pub fn step(&mut self) {
        self.goal = self.goal.saturating_add(self.step);
    }

    /// Runs on to a later generation.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, generation: u64) {
        self.goal = self.goal.max(generation);
    }

    /// Keeps what is under the pixel there.
    pub fn zoom(&mut self, factor: f64, x: i32, y: i32) {
        self.move_freely(|camera| camera.zoom_to(Zoom::of(camera.zoom().pixels_a_cell() * factor), [x, y]));
    }

    pub fn pan(&mut self, right: i32, down: i32) {
        self.move_freely(|camera| camera.pan([right, down]));
    }

    pub fn fit(&mut self) {
        (self.keeps_fitting, self.fitted) = (true, None);
    }

    #[wasm_bindgen(getter)]
    pub fn generation(&self) -> u64 {
        self.grid.simulation().last_count().generation
    }

    #[wasm_bindgen(getter)]
    pub fn population(&self) -> u128 {
        self.grid.simulation().last_count().population
    }

    /// The fragment that opens it again, here or in the whole program. Nothing if the pattern is too large for one.
    #[wasm_bindgen(getter)]
    pub fn link(&self) -> Option<String> {
        self.link.as_ref()?.at("").ok()
    }
}
