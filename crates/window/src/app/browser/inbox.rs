//! What the page tells the program.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use dihedra_core::error::{Error, Result};
use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoopProxy;

use super::storage;
use crate::app::window::{Display, Open};
use crate::workbench::{Command, EngineFactory};

pub enum Message {
    /// The first cells are loaded.
    Opened(Box<Result<Open>>),
    /// Another device is open, after the last was lost for this reason.
    Reopened(Box<Result<(Display, EngineFactory)>>, Error),
    Command(Command),
    Pasted {
        text: String,
        is_in_place: bool,
    },
    /// From a phone's keyboard.
    Typed(egui::Event),
    Failed(Error),
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Inbox {
    pub(super) messages: Sender<Message>,
    pub(super) proxy: EventLoopProxy<()>,
}

impl Inbox {
    pub(super) fn send(&self, message: Message) {
        self.messages.send(message).ok();
        self.proxy.send_event(()).ok();
    }
}

#[wasm_bindgen]
impl Inbox {
    /// Call this before files that the user has picked, dropped or pasted are added.
    #[wasm_bindgen(js_name = forgetFiles)]
    pub fn forget_files(&self) {
        storage::forget_patterns();
    }

    /// Opens files that have been added.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>) {
        let paths = storage::to_open(names.into_iter().map(PathBuf::from).collect());
        for (index, path) in paths.into_iter().enumerate() {
            if index > 0 {
                self.send(Message::Command(Command::NewTab));
            }
            self.send(Message::Command(Command::Open(path)));
        }
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, fragment: &str) {
        self.send(
            fragment
                .parse()
                .map_or_else(Message::Failed, |link| Message::Command(Command::OpenLink(link))),
        );
    }

    pub fn paste(&self, text: String, is_in_place: bool) {
        self.send(Message::Pasted { text, is_in_place });
    }

    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&self, text: String) {
        self.send(Message::Typed(egui::Event::Text(text)));
    }

    /// `name` is such as `Enter` or `Backspace`.
    #[wasm_bindgen(js_name = pressKey)]
    pub fn press_key(&self, name: &str) {
        let Some(key) = egui::Key::from_name(name) else {
            return;
        };
        for pressed in [true, false] {
            let modifiers = egui::Modifiers::NONE;
            self.send(Message::Typed(egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }));
        }
    }

    pub fn fail(&self, why: String) {
        self.send(Message::Failed(Error::failed(why)));
    }
}

/// Gives the program a file. `written` is in milliseconds since 1970.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(path: &str, bytes: Vec<u8>, written: f64) {
    storage::add(Path::new(path), bytes, written);
}
