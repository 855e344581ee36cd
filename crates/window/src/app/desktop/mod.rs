//! The event loop on a desktop, with its clipboard and its file dialogs.

mod file_dialog;

use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::Arc;

use dihedra::Gpu;
use dihedra_core::error::{Error, ErrorKind, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::monitor::first_size;
use super::surface::{Surface, create_surface};
use super::window::{Display, Open};
use crate::workbench::{Command, Effect, EngineFactory, Folders, Launch, Stage, Workbench};

/// Opens a device that can draw on the surface.
type Opener<'a> = &'a dyn Fn(&wgpu::Instance, &wgpu::Surface<'_>) -> Result<EngineFactory>;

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

fn open_display(window: &Arc<Window>, opener: Opener) -> Result<(Display, EngineFactory)> {
    let instance = Gpu::instance();
    let surface = create_surface(&instance, window)?;
    let factory = opener(&instance, &surface)?;
    let surface = Surface::new(instance, factory.backend.open_gpu()?, surface)?;
    Ok((Display::new(window, surface), factory))
}

fn open_window(
    events: &ActiveEventLoop,
    launch: Launch,
    opener: Opener,
    proxy: EventLoopProxy<()>,
) -> Result<Open> {
    let monitor = events
        .primary_monitor()
        .or_else(|| events.available_monitors().next());
    let size = first_size(monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor())));
    let attributes = Window::default_attributes()
        .with_title("dihedra")
        .with_inner_size(size)
        .with_visible(false);
    let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
    let (display, factory) = open_display(&window, opener)?;
    let stage = Stage {
        scale: window.scale_factor() as f32,
        ..Stage::bare(window.inner_size().into())
    };
    let bench = Workbench::new(factory, launch, Folders::of_user()?, stage, move || {
        _ = proxy.send_event(())
    })?;
    file_dialog::probe(bench.events());
    window.set_visible(true);
    Ok(Open::new(window, display, bench))
}

fn replace_device(open: &mut Open, why: Error, opener: Opener) -> Result<()> {
    open.note_loss(&why)?;
    let (display, factory) = open_display(&open.window, opener).map_err(|error| error.at(&why))?;
    open.replace_device(display, factory, why);
    Ok(())
}

fn carry_out_effects(open: &mut Open, events: &ActiveEventLoop) {
    for effect in open.bench.take_effects() {
        let Some(Display { egui, .. }) = &mut open.display else {
            return;
        };
        let mut pasted = || egui.clipboard_text().unwrap_or_default();
        match effect {
            Effect::SetClipboard(text) => egui.set_clipboard_text(text),
            Effect::GetClipboard => open.bench.apply(Command::PasteText(pasted())),
            Effect::GetClipboardInPlace => open.bench.apply(Command::PasteTextInPlace(pasted())),
            Effect::ShowSystemDialog { dialog, folder } => {
                file_dialog::show(dialog, folder, &open.window, &open.bench)
            }
            Effect::ToggleFullScreen => open.toggle_full_screen(),
            Effect::Quit => events.exit(),
        }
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
                replace_device(open, why, self.opener)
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
        match open_window(events, launch, self.opener, self.proxy.clone()) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(events, |open| {
            match event {
                WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
                WindowEvent::RedrawRequested => return open.draw(|_| {}),
                event => open.event(&event),
            }
            // At once, so that a paste comes before the click that follows it.
            carry_out_effects(open, events);
            Ok(())
        });
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |open| {
            open.bench.update()?;
            carry_out_effects(open, events);
            let window = open.window.clone();
            events.set_control_flow(open.plan(|title| window.set_title(title)));
            Ok(())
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
