//! The event loop in a web page.
//!
//! Nothing here may block, so strands open the device and load the first cells, and send a message when they are done.

mod inbox;
mod page;
mod plain_canvas;
mod storage;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use dihedra::link::Link;
use dihedra::{Backend, Context, Engine, Gpu};
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::view::Viewport;
pub use inbox::Inbox;
use inbox::Message;
pub use page::Page;
use plain_canvas::PlainCanvas;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::{Window, WindowId};

use super::surface::{Surface, create_surface};
use super::window::{Display, Open};
use crate::strands;
use crate::workbench::{Command, Effect, EngineFactory, Launch, Platform, Stage, Tool, Workbench};

/// For a grid, a file's cells or HashLife's nodes. A browser ends a page that takes too much, with no warning.
const MEMORY: u64 = 1 << 30;
/// Each rule that is tried has kernels of its own.
const KEPT_PIPELINES: usize = 48;

/// What is shown if the page's link is refused. A soup could be taken for what the link meant.
const EMPTY_PLANE: &str = "density=0&size=1&edges=infinite&at=0,0,12&paused&v=1";

struct App {
    page: Page,
    inbox: Inbox,
    messages: Receiver<Message>,
    /// Those that came before the window was open.
    waiting: Vec<Message>,
    open: Option<Open>,
    has_window: bool,
}

/// Starts the program on the page's canvas, and returns at once. [`strands::begin`] comes first.
pub fn open(page: Page) -> Result<Inbox> {
    let events = EventLoop::new().map_err(|cause| Error::failed(cause.to_string()))?;
    let (sender, messages) = channel();
    let inbox = Inbox {
        messages: sender,
        proxy: events.create_proxy(),
    };
    page.leave_keys(Platform::BROWSER_KEYS.map(String::from).into());
    events.spawn_app(App {
        page,
        inbox: inbox.clone(),
        messages,
        waiting: Vec::new(),
        open: None,
        has_window: false,
    });
    Ok(inbox)
}

/// The canvas's pixels. winit's `size` is exact, except that it is in points while Chromium imitates a phone.
pub(super) fn corrected_size(window: &Window, size: Viewport) -> Viewport {
    let Some(canvas) = window.canvas() else {
        return size;
    };
    let scale = window.scale_factor();
    let near = [canvas.client_width(), canvas.client_height()].map(|side| f64::from(side.max(1)) * scale);
    match (0..2).all(|axis| (near[axis] - f64::from(size[axis])).abs() <= scale) {
        true => size,
        false => near.map(|side| side.round() as u32),
    }
}

fn context() -> Context {
    Context::default().with_memory(MEMORY).with_table_folder(".")
}

async fn open_gpu(window: &Arc<Window>) -> Result<(Display, EngineFactory)> {
    let instance = Gpu::instance();
    let mut gpu = Gpu::open_for_async(&instance, None, None).await?;
    gpu.kept_pipelines = KEPT_PIPELINES;
    let surface = create_surface(&instance, window)?;
    let factory = EngineFactory::new(Backend::new(Engine::Auto, &context()).with_gpu(&gpu))?;
    Ok((
        Display::new(window, Surface::new(instance, &gpu, surface)?),
        factory,
    ))
}

async fn open_display(page: &Page, window: &Arc<Window>) -> Result<(Display, EngineFactory)> {
    if page.can_suspend()
        && wgpu::util::is_browser_webgpu_supported().await
        && let Ok(opened) = open_gpu(window).await
    {
        return Ok(opened);
    }
    page.note_no_gpu();
    Ok((
        Display::new(window, PlainCanvas::new(page.canvas())?),
        EngineFactory::without_gpu(&context()),
    ))
}

async fn open_window(page: Page, window: Arc<Window>, inbox: Inbox) -> Result<Open> {
    let (display, factory) = open_display(&page, &window).await?;
    let (viewport, scale) = (
        corrected_size(&window, window.inner_size().into()),
        window.scale_factor(),
    );
    let start = |mut launch: Launch| {
        launch.site = page.site();
        launch.reduces_motion = page.reduces_motion();
        launch.paused |= launch.reduces_motion;
        let (stage, proxy) = (
            Stage {
                scale: scale as f32,
                ..Stage::bare(viewport)
            },
            inbox.proxy.clone(),
        );
        Workbench::new(
            factory.clone(),
            launch,
            storage::connect(&page),
            stage,
            move || _ = proxy.send_event(()),
        )
    };
    let from_link = |fragment: &str| start(Launch::of_link(&fragment.parse::<Link>()?, &context())?);
    let mut bench = match page.link().as_str() {
        "" => start(Launch::usual(&factory)?)?,
        link => from_link(link).or_else(|why| {
            inbox.send(Message::Failed(why));
            from_link(EMPTY_PLANE)
        })?,
    };
    if page.is_apple() {
        bench.set_platform(Platform::MacOs);
    }
    if page.is_touched() {
        // Whoever follows a link on a phone first swipes to look around.
        bench.set_tool(Tool::Pan);
    }
    let is_left = |path: &PathBuf| bench.status().left_over.iter().any(|left| left.path == *path);
    if let Some(path) = page.last_drawing().map(PathBuf::from).filter(is_left) {
        bench.apply(Command::Restore(path));
    }
    Ok(Open::new(window, display, bench))
}

/// A message from the page, once the window is open.
fn take_in(open: &mut Open, message: Message) -> Result<()> {
    let is_typing = open
        .display
        .as_ref()
        .is_some_and(|display| display.screen.context.text_edit_focused());
    match message {
        Message::Opened(_) => {}
        Message::Reopened(opened, why) => {
            let (display, factory) = opened
                .map_err(|error| Error::failed(format!("{why}, and no other could be opened: {error}")))?;
            open.replace_device(display, factory, why);
        }
        Message::Command(command) => open.bench.apply(command),
        Message::Pasted { text, .. } if is_typing => {
            return take_in(open, Message::Typed(egui::Event::Paste(text)));
        }
        Message::Pasted {
            text,
            is_in_place: true,
        } => open.bench.apply(Command::PasteTextInPlace(text)),
        Message::Pasted { text, .. } => open.bench.apply(Command::PasteText(text)),
        Message::Typed(event) => {
            if let Some(display) = &mut open.display {
                display.egui.egui_input_mut().events.push(event);
                display.screen.repaint();
            }
        }
        Message::Failed(why) => open.bench.show_error(&why),
    }
    Ok(())
}

fn carry_out_effects(open: &mut Open, page: &Page) {
    for effect in open.bench.take_effects() {
        match effect {
            Effect::SetClipboard(text) => page.copy(&text),
            Effect::GetClipboard => page.paste(false),
            Effect::GetClipboardInPlace => page.paste(true),
            Effect::ShowSystemDialog { .. } => page.pick(),
            Effect::ToggleFullScreen => open.toggle_full_screen(),
            Effect::Quit => {}
        }
    }
}

fn draw(open: &mut Open, page: &Page) -> Result<()> {
    // A phone's keyboard types into an element beside the canvas, and the panels' field must keep its focus meanwhile.
    open.display
        .iter_mut()
        .for_each(|display| display.egui.egui_input_mut().focused = true);
    let notice = open.bench.screen().notice().map(|notice| notice.text.clone());
    let has_cells = !open.bench.placed_pictures(None).is_empty();
    open.draw(|output| {
        for command in &output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                page.copy(text);
            }
        }
        let field = output.ime.map(|field| field.rect);
        let sides = field.map(|field| vec![field.left(), field.top(), field.right(), field.bottom()]);
        page.note_frame(&notice.unwrap_or_default(), sides.unwrap_or_default(), has_cells);
    })
}

impl App {
    /// A lost device is replaced, and any other failure ends the program.
    fn attempt(&mut self, events: &ActiveEventLoop, action: impl FnOnce(&mut Open, &Page) -> Result<()>) {
        let Some(open) = &mut self.open else { return };
        let outcome = match action(open, &self.page) {
            // Another is being opened already.
            Err(why) if why.kind() == ErrorKind::DeviceLost && open.display.is_none() => Ok(()),
            Err(why) if why.kind() == ErrorKind::DeviceLost => open.note_loss(&why).map(|()| {
                let (window, inbox) = (open.window.clone(), self.inbox.clone());
                strands::spawn(async move {
                    inbox.send(Message::Reopened(Box::new(open_gpu(&window).await), why))
                });
            }),
            outcome => outcome,
        };
        if let Err(error) = outcome {
            self.stop(&error, events);
        }
    }

    fn stop(&mut self, why: &Error, events: &ActiveEventLoop) {
        self.page.stop(&why.to_string());
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if std::mem::replace(&mut self.has_window, true) {
            return;
        }
        match events.create_window(
            Window::default_attributes()
                .with_title("Dihedra")
                .with_canvas(Some(self.page.canvas())),
        ) {
            Ok(window) => {
                let (opening, inbox) = (
                    open_window(self.page.clone(), Arc::new(window), self.inbox.clone()),
                    self.inbox.clone(),
                );
                strands::spawn(async move { inbox.send(Message::Opened(Box::new(opening.await))) });
            }
            Err(cause) => self.stop(&Error::failed(cause.to_string()), events),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(events, |open, page| {
            match event {
                WindowEvent::RedrawRequested => return draw(open, page),
                WindowEvent::Focused(false) if page.is_touched() => {}
                event => open.event(&event),
            }
            // A browser opens its picker only in answer to a key or a click.
            carry_out_effects(open, page);
            Ok(())
        });
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.waiting.extend(self.messages.try_iter());
        for message in std::mem::take(&mut self.waiting) {
            match message {
                Message::Opened(opened) => match *opened {
                    Ok(open) => self.open = Some(open),
                    Err(error) => self.stop(&error, events),
                },
                message if self.open.is_none() => self.waiting.push(message),
                message => self.attempt(events, |open, _| take_in(open, message)),
            }
        }
        let has_more = self.open.is_some() && !self.waiting.is_empty();
        self.attempt(events, |open, page| {
            open.bench.update()?;
            carry_out_effects(open, page);
            let kept_in = open
                .bench
                .status()
                .kept_in
                .as_ref()
                .map(|path| path.to_string_lossy());
            let is_editing = open.bench.status().file.is_unsaved && open.bench.work().has_unfinished_work();
            page.note_drawing(kept_in.as_deref(), is_editing);
            let flow = open.plan(|title| page.set_title(title));
            events.set_control_flow(if has_more { ControlFlow::Poll } else { flow });
            Ok(())
        });
    }
}
