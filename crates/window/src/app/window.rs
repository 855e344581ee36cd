//! An open window, on a desktop or in a page. It sleeps until there is input, news from the worker, or a frame to draw.

use std::sync::Arc;
use std::time::Duration;

use dihedra_core::error::{Error, Result};
use dihedra_core::view::Viewport;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ControlFlow;
use winit::window::{Fullscreen, Window};

use super::input::Input;
use super::monitor::RefreshRate;
use super::screen::Screen;
use super::surface::Canvas;
use crate::workbench::{EngineFactory, Workbench};

/// Window managers redraw their decorations for every new title.
const BETWEEN_TITLES: Duration = Duration::from_millis(100);
/// A device that is lost again this soon is given up on.
const LEAST_DEVICE_LIFE: Duration = Duration::from_secs(5);

/// All that has to be made again when the device is lost.
pub struct Display {
    canvas: Box<dyn Canvas>,
    pub screen: Screen,
    pub egui: egui_winit::State,
    refresh_rate: RefreshRate,
}

pub struct Open {
    pub bench: Workbench,
    /// `None` from the loss of a device until another is open.
    pub display: Option<Display>,
    pub window: Arc<Window>,
    input: Input,
    is_hidden: bool,
    /// As the system last announced it.
    scale_factor: f64,
    awaits_redraw: bool,
    title: String,
    title_set: Instant,
    last_loss: Option<Instant>,
}

impl Display {
    pub fn new(window: &Window, canvas: impl Canvas + 'static) -> Self {
        let screen = Screen::default();
        let (scale, side) = (window.scale_factor() as f32, canvas.longest_side() as usize);
        Self {
            egui: egui_winit::State::new(
                screen.context.clone(),
                egui::ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(side),
            ),
            canvas: Box::new(canvas),
            screen,
            refresh_rate: RefreshRate::default(),
        }
    }
}

impl Open {
    pub fn new(window: Arc<Window>, display: Display, bench: Workbench) -> Self {
        Self {
            bench,
            display: Some(display),
            scale_factor: window.scale_factor(),
            window,
            input: Input::default(),
            is_hidden: false,
            awaits_redraw: false,
            title: String::new(),
            title_set: Instant::now(),
            last_loss: None,
        }
    }

    /// Nothing while the window is minimised or covered.
    fn viewport(&self) -> Option<Viewport> {
        let longest = self.display.as_ref()?.canvas.longest_side();
        let viewport: Viewport = self.window.inner_size().into();
        #[cfg(target_family = "wasm")]
        let viewport = super::browser::corrected_size(&self.window, viewport);
        (!self.is_hidden && !viewport.contains(&0)).then(|| viewport.map(|side| side.min(longest)))
    }

    /// Calls `look_at` with what the panels ask of the system, if a frame was drawn.
    pub fn draw(&mut self, look_at: impl FnOnce(&egui::PlatformOutput)) -> Result<()> {
        self.awaits_redraw = false;
        let (Some(viewport), Some(display)) = (self.viewport(), &mut self.display) else {
            return Ok(());
        };
        let Display {
            canvas,
            screen,
            egui,
            refresh_rate,
        } = display;
        let millihertz = || self.window.current_monitor()?.refresh_rate_millihertz();
        refresh_rate.update(&mut screen.clock, Instant::now(), millihertz);
        // On X11, the window goes on giving its old scale until it has been moved.
        screen
            .context
            .set_zoom_factor((self.scale_factor / self.window.scale_factor()) as f32);
        let mut output = None;
        canvas.draw(&self.window, viewport, &mut |paint| {
            let mut input = egui.take_egui_input(&self.window);
            let points = egui::vec2(viewport[0] as f32, viewport[1] as f32) / self.scale_factor as f32;
            input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
            output = Some(screen.draw(&mut self.bench, input, viewport, paint)?);
            Ok(())
        })?;
        let Some(output) = output else {
            self.bench.note_frame();
            screen.repaint();
            screen.clock.drew(Instant::now(), Duration::ZERO);
            return Ok(());
        };
        look_at(&output);
        egui.handle_platform_output(&self.window, output);
        self.input.has_unseen_click = false;
        Ok(())
    }

    /// Any event but a request to draw or to close.
    pub fn event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.scale_factor = *scale_factor,
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            _ => {}
        }
        if let Some(display) = &mut self.display
            && self.input.handle(event, &mut self.bench, &display.screen.context)
            && display.egui.on_window_event(&self.window, event).repaint
        {
            display.screen.repaint();
        }
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(
            self.window
                .fullscreen()
                .is_none()
                .then_some(Fullscreen::Borderless(None)),
        );
    }

    /// Lets go of a lost device, because a window takes only one swap chain at a time. Fails if it is not worth
    /// opening another.
    pub fn note_loss(&mut self, why: &Error) -> Result<()> {
        self.display = None;
        match self.last_loss.replace(Instant::now()) {
            Some(last) if last.elapsed() < LEAST_DEVICE_LIFE => Err(why.clone()),
            _ => Ok(()),
        }
    }

    pub fn replace_device(&mut self, display: Display, factory: EngineFactory, why: Error) {
        self.display = Some(display);
        self.bench.replace_device(factory, why);
    }

    /// Sets the title, or says when it can be set. While the cells run, not every generation gets one.
    fn update_title(&mut self, set: impl FnOnce(&str)) -> Option<Instant> {
        let title = self.bench.title();
        if title == self.title {
            return None;
        }
        let playback = self.bench.status().playback;
        let earliest = self.title_set + BETWEEN_TITLES;
        if (playback.is_playing || !playback.is_caught_up) && Instant::now() < earliest {
            return Some(earliest);
        }
        set(&title);
        self.title = title;
        self.title_set = Instant::now();
        None
    }

    /// Asks for a frame if one is due, and says when to come back.
    pub fn plan(&mut self, set_title: impl FnOnce(&str)) -> ControlFlow {
        let title = self.update_title(set_title);
        let can_draw = !self.awaits_redraw && self.viewport().is_some();
        let display = self.display.as_mut().filter(|_| can_draw);
        let mut frame = display.and_then(|display| display.screen.prepare_frame(&mut self.bench));
        if frame.take_if(|frame| *frame <= Instant::now()).is_some() {
            self.awaits_redraw = true;
            self.window.request_redraw();
        }
        frame
            .into_iter()
            .chain(title)
            .min()
            .map_or(ControlFlow::Wait, ControlFlow::WaitUntil)
    }
}
