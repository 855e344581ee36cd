//! The event loop. It sleeps until there is input, news from another thread, or a frame to draw.

use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dihedra::Gpu;
use dihedra::render::Target;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::view::Viewport;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::file_dialog;
use super::input::Input;
use super::monitor::{RefreshRate, first_size};
use super::screen::Screen;
use super::surface::{Surface, create_surface};
use crate::workbench::{Command, Effect, EngineFactory, Folders, Launch, Stage, Workbench};

/// Window managers redraw their decorations for every new title.
const BETWEEN_TITLES: Duration = Duration::from_millis(100);

/// A device that is lost again this soon is given up on.
const LEAST_DEVICE_LIFE: Duration = Duration::from_secs(5);

/// Opens a device that can draw on the surface.
type Opener<'a> = &'a dyn Fn(&wgpu::Instance, &wgpu::Surface<'_>) -> Result<EngineFactory>;

/// All that has to be made again when the device is lost.
struct Display {
    surface: Surface,
    screen: Screen,
    egui: egui_winit::State,
    refresh_rate: RefreshRate,
}

struct Open {
    bench: Workbench,
    display: Option<Display>,
    window: Arc<Window>,
    input: Input,
    is_hidden: bool,
    /// As the system last announced it.
    scale_factor: f64,
    awaits_redraw: bool,
    title: String,
    title_set: Instant,
    last_loss: Option<Instant>,
}

struct App<'a> {
    opener: Opener<'a>,
    launch: Option<Launch>,
    proxy: EventLoopProxy<()>,
    open: Option<Open>,
    outcome: Result<()>,
}

fn no_display(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!(
        "cannot open a window: {cause}. To run without one, try: dihedra run --gens 1000 --out picture.png"
    ))
}

/// winit's keyboard library panics when it is not installed. [`open`] turns that into an error.
pub fn is_reported_missing_library(panic: &PanicHookInfo<'_>) -> bool {
    panic
        .payload_as_str()
        .is_some_and(|message| message.starts_with("Library libxkbcommon"))
}

/// Runs the window until it is closed.
pub fn open(launch: Launch, opener: Opener) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
    {
        return Err(no_display(
            "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)",
        ));
    }
    let events = catch_unwind(AssertUnwindSafe(EventLoop::new))
        .map_err(|_| {
            no_display("the keyboard library is missing (on Debian: apt install libxkbcommon-x11-0)")
        })?
        // winit puts its own source file in front of the cause.
        .map_err(|cause| {
            no_display(
                cause
                    .to_string()
                    .rsplit(": ")
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('.'),
            )
        })?;
    let mut app = App {
        opener,
        launch: Some(launch),
        proxy: events.create_proxy(),
        open: None,
        outcome: Ok(()),
    };
    events
        .run_app(&mut app)
        .map_err(|cause| Error::failed(format!("the window was closed on us: {cause}")))?;
    app.outcome
}

impl Display {
    fn new(window: &Arc<Window>, opener: Opener) -> Result<(Self, EngineFactory)> {
        let instance = Gpu::instance();
        let surface = create_surface(&instance, window)?;
        let factory = opener(&instance, &surface)?;
        let surface = Surface::new(instance, &factory.gpu, surface)?;
        let screen = Screen::new(&factory.gpu, surface.format());
        let scale = window.scale_factor() as f32;
        let side = factory.gpu.device.limits().max_texture_dimension_2d as usize;
        let egui = egui_winit::State::new(
            screen.context.clone(),
            egui::ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(side),
        );
        Ok((
            Self {
                surface,
                screen,
                egui,
                refresh_rate: RefreshRate::default(),
            },
            factory,
        ))
    }
}

impl Open {
    fn new(
        events: &ActiveEventLoop,
        launch: Launch,
        opener: Opener,
        proxy: EventLoopProxy<()>,
    ) -> Result<Self> {
        let monitor = events
            .primary_monitor()
            .or_else(|| events.available_monitors().next());
        let size = first_size(monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor())));
        let attributes = Window::default_attributes()
            .with_title("dihedra")
            .with_inner_size(size)
            .with_visible(false);
        let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
        let (display, factory) = Display::new(&window, opener)?;
        let stage = Stage {
            scale: window.scale_factor() as f32,
            ..Stage::bare(window.inner_size().into())
        };
        let bench = Workbench::new(factory, launch, Folders::of_user()?, stage, move || {
            _ = proxy.send_event(())
        })?;
        file_dialog::probe(bench.events());
        window.set_visible(true);
        Ok(Self {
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
        })
    }

    /// Nothing while the window is minimised or covered.
    fn viewport(&self) -> Option<Viewport> {
        let longest = self.bench.gpu().device.limits().max_texture_dimension_2d;
        let viewport: Viewport = self.window.inner_size().into();
        (!self.is_hidden && !viewport.contains(&0)).then(|| viewport.map(|side| side.min(longest)))
    }

    fn draw(&mut self) -> Result<()> {
        self.awaits_redraw = false;
        let (Some(viewport), Some(display)) = (self.viewport(), &mut self.display) else {
            return Ok(());
        };
        let millihertz = || self.window.current_monitor()?.refresh_rate_millihertz();
        display
            .refresh_rate
            .update(&mut display.screen.clock, Instant::now(), millihertz);
        let gpu = self.bench.gpu().clone();
        let Some(texture) = display.surface.acquire(&gpu, &self.window, viewport)? else {
            self.bench.note_frame();
            display.screen.repaint();
            display.screen.clock.drew(Instant::now(), Duration::ZERO);
            return Ok(());
        };
        let view = texture.texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("window"),
            ..Default::default()
        });
        let target = Target {
            view: &view,
            format: display.surface.format(),
        };
        // On X11, the window goes on giving its old scale until it has been moved.
        display
            .screen
            .context
            .set_zoom_factor((self.scale_factor / self.window.scale_factor()) as f32);
        let input = display.egui.take_egui_input(&self.window);
        let output = display
            .screen
            .draw(&mut self.bench, input, viewport, target, || {
                self.window.pre_present_notify();
                gpu.queue.present(texture);
            })?;
        display.egui.handle_platform_output(&self.window, output);
        self.input.has_unseen_click = false;
        Ok(())
    }

    fn event(&mut self, event: &WindowEvent, events: &ActiveEventLoop) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.scale_factor = *scale_factor,
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            _ => {}
        }
        let Some(display) = &mut self.display else {
            return Ok(());
        };
        if self.input.handle(event, &mut self.bench, &display.screen.context)
            && display.egui.on_window_event(&self.window, event).repaint
        {
            display.screen.repaint();
        }
        // At once, so that a paste comes before the click that follows it.
        self.carry_out_effects(events);
        Ok(())
    }

    fn carry_out_effects(&mut self, events: &ActiveEventLoop) {
        let Some(display) = &mut self.display else { return };
        for effect in self.bench.take_effects() {
            match effect {
                Effect::SetClipboard(text) => display.egui.set_clipboard_text(text),
                Effect::GetClipboard => self.bench.apply(Command::PasteText(
                    display.egui.clipboard_text().unwrap_or_default(),
                )),
                Effect::GetClipboardInPlace => self.bench.apply(Command::PasteTextInPlace(
                    display.egui.clipboard_text().unwrap_or_default(),
                )),
                Effect::ShowSystemDialog { dialog, folder } => {
                    file_dialog::show(dialog, folder, &self.window, &self.bench)
                }
                Effect::ToggleFullScreen => {
                    self.window.set_fullscreen(
                        self.window
                            .fullscreen()
                            .is_none()
                            .then_some(Fullscreen::Borderless(None)),
                    );
                }
                Effect::Quit => events.exit(),
            }
        }
    }

    fn replace_device(&mut self, why: Error, opener: Opener) -> Result<()> {
        if self
            .last_loss
            .replace(Instant::now())
            .is_some_and(|last| last.elapsed() < LEAST_DEVICE_LIFE)
        {
            return Err(why);
        }
        // A window takes only one swap chain at a time.
        self.display = None;
        let (display, factory) = Display::new(&self.window, opener).map_err(|error| error.at(&why))?;
        self.display = Some(display);
        self.bench.replace_device(factory, why);
        Ok(())
    }

    /// Sets the title, or says when it can be set. While the cells run, not every generation gets one.
    fn update_title(&mut self) -> Option<Instant> {
        let title = self.bench.title();
        if title == self.title {
            return None;
        }
        let playback = self.bench.status().playback;
        let earliest = self.title_set + BETWEEN_TITLES;
        if (playback.is_playing || !playback.is_caught_up) && Instant::now() < earliest {
            return Some(earliest);
        }
        self.window.set_title(&title);
        self.title = title;
        self.title_set = Instant::now();
        None
    }

    /// Takes in the other threads' news, asks for a frame if one is due, and says when to come back.
    fn turn(&mut self, events: &ActiveEventLoop) -> Result<ControlFlow> {
        self.bench.update()?;
        self.carry_out_effects(events);
        let title = self.update_title();
        let can_draw = !self.awaits_redraw && self.viewport().is_some();
        let display = self.display.as_mut().filter(|_| can_draw);
        let mut frame = display.and_then(|display| display.screen.prepare_frame(&mut self.bench));
        if frame.take_if(|frame| *frame <= Instant::now()).is_some() {
            self.awaits_redraw = true;
            self.window.request_redraw();
        }
        Ok(frame
            .into_iter()
            .chain(title)
            .min()
            .map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }
}

impl App<'_> {
    /// A lost device is replaced, and any other failure ends the loop.
    fn attempt(&mut self, events: &ActiveEventLoop, action: impl FnOnce(&mut Open) -> Result<()>) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else {
            return;
        };
        self.outcome = match action(open) {
            Err(why) if why.kind() == ErrorKind::DeviceLost => {
                events.set_control_flow(ControlFlow::Poll);
                open.replace_device(why, self.opener)
            }
            outcome => outcome,
        };
        if self.outcome.is_err() {
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match Open::new(events, launch, self.opener, self.proxy.clone()) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(events, |open| open.event(&event, events));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |open| {
            open.turn(events).map(|flow| events.set_control_flow(flow))
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The swap chain and the clipboard must go while the connection to the display is still there.
        if let Some(mut open) = self.open.take() {
            // Dropping the workbench waits for a save or a film, which should not look like a frozen window.
            open.window.set_visible(false);
            open.bench.apply(Command::Release);
        }
    }
}
