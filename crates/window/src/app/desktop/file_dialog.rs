//! The system's own file dialog. Where there is none, the panels draw one.

use std::future::Future;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use crate::workbench::{
    Dialog, Event, Events, Platform, Workbench, completed_file_name, suggested_file_name,
};

/// Finds out, on another thread, whether the system has a file dialog.
pub fn probe(events: &Events) {
    let events = events.clone();
    std::thread::spawn(move || {
        events.send(Event::SystemDialogProbed(
            Platform::CURRENT != Platform::Linux || has_portal(),
        ))
    });
}

/// rfd gives the same answer for a missing portal as for a dialog that was cancelled, so the bus is asked first.
fn has_portal() -> bool {
    // With no address, dbus-send would start a bus of its own.
    if std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_none() {
        return false;
    }
    let mut ask = Command::new("dbus-send");
    ask.args([
        "--session",
        "--print-reply",
        "--dest=org.freedesktop.portal.Desktop",
        "/org/freedesktop/portal/desktop",
    ]);
    ask.args([
        "org.freedesktop.DBus.Properties.Get",
        "string:org.freedesktop.portal.FileChooser",
        "string:version",
    ]);
    ask.stdin(Stdio::null())
        .output()
        .is_ok_and(|answer| answer.status.success())
}

/// Returns at once, and sends an event when the dialog closes. macOS needs this call on the window's thread.
pub fn show(dialog: Dialog, folder: Option<PathBuf>, window: &Window, bench: &Workbench) {
    let events = bench.events();
    let mut builder = AsyncFileDialog::new()
        .set_title(dialog.title())
        .set_parent(window);
    if let Some(folder) = folder {
        builder = builder.set_directory(folder);
    }
    match dialog {
        Dialog::Open => answer_when_closed(dialog, builder.pick_file(), events.clone()),
        _ => answer_when_closed(
            dialog,
            builder
                .set_file_name(suggested_file_name(dialog, &bench.status().file.notes))
                .save_file(),
            events.clone(),
        ),
    }
}

/// Quitting does not wait for this thread, which would mean waiting for the user.
fn answer_when_closed(
    dialog: Dialog,
    chosen: impl Future<Output = Option<FileHandle>> + Send + 'static,
    events: Events,
) {
    std::thread::spawn(move || {
        let path = pollster::block_on(chosen).map(|file| {
            // The dialog has asked about replacing the name as it was typed, and not about any other file.
            let completed = completed_file_name(file.path().to_owned(), dialog);
            if completed.exists() {
                file.path().to_owned()
            } else {
                completed
            }
        });
        events.send(Event::SystemDialogClosed(dialog, path));
    });
}
