//! What other programs do to a window: setting the screen's scale, and dropping a file.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::desktop::eventually;

pub struct OtherProgram {
    server: RustConnection,
    root: u32,
}

impl OtherProgram {
    pub fn on(display: &str) -> Self {
        let (server, screen) = RustConnection::connect(Some(display)).unwrap();
        let root = server.setup().roots[screen].root;
        let program = Self { server, root };
        // winit hears of a new scale only from the window that owns the desktop's settings.
        let owning =
            program
                .server
                .set_selection_owner(root, program.atom("_XSETTINGS_S0"), x11rb::CURRENT_TIME);
        owning.unwrap().check().unwrap();
        program
    }

    fn atom(&self, name: &str) -> u32 {
        self.server
            .intern_atom(false, name.as_bytes())
            .unwrap()
            .reply()
            .unwrap()
            .atom
    }

    pub fn set_scale(&self, scale: u32) {
        let resources = format!("Xft.dpi:\t{}\n", 96 * scale);
        let change = self.server.change_property8(
            PropMode::REPLACE,
            self.root,
            AtomEnum::RESOURCE_MANAGER,
            AtomEnum::STRING,
            resources.as_bytes(),
        );
        change.unwrap().check().unwrap();
    }

    pub fn sees_a_window_manager(&self) -> bool {
        let mark = self.server.get_property(
            false,
            self.root,
            self.atom("_NET_SUPPORTING_WM_CHECK"),
            AtomEnum::ANY,
            0,
            1,
        );
        mark.unwrap().reply().unwrap().value_len > 0
    }

    /// The source's side of the XDND protocol.
    pub fn drop_on(&self, window: u32, uri: &str) {
        let server = &self.server;
        let source = server.generate_id().unwrap();
        server
            .create_window(
                0,
                source,
                self.root,
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &Default::default(),
            )
            .unwrap();
        server
            .set_selection_owner(source, self.atom("XdndSelection"), x11rb::CURRENT_TIME)
            .unwrap();
        let send = |name: &str, [a, b, c, d]: [u32; 4]| {
            let message = ClientMessageEvent::new(32, window, self.atom(name), [source, a, b, c, d]);
            server
                .send_event(false, window, EventMask::NO_EVENT, message)
                .unwrap()
                .check()
                .unwrap();
        };
        send("XdndEnter", [5 << 24, self.atom("text/uri-list"), 0, 0]);
        send(
            "XdndPosition",
            [0, (300 << 16) | 300, 0, self.atom("XdndActionCopy")],
        );
        let Some(Event::SelectionRequest(request)) = eventually(
            || server.poll_for_event().unwrap(),
            |event| matches!(event, Some(Event::SelectionRequest(_))),
        ) else {
            unreachable!("that is what was waited for")
        };
        server
            .change_property8(
                PropMode::REPLACE,
                request.requestor,
                request.property,
                request.target,
                format!("{uri}\r\n").as_bytes(),
            )
            .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor: request.requestor,
            selection: request.selection,
            target: request.target,
            property: request.property,
        };
        server
            .send_event(false, request.requestor, EventMask::NO_EVENT, answer)
            .unwrap();
        send("XdndDrop", [0; 4]);
    }
}
