//! The operating system whose conventions the window follows.

/// A value and not a `cfg`, so that every system's conventions can be tested on any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// The BSDs too.
    Linux,
    MacOs,
    Windows,
}

impl Platform {
    pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

    /// A browser keeps these keys for itself, or its users expect it to. The menus have their commands.
    pub const BROWSER_KEYS: [&str; 9] = [
        "Ctrl+T",
        "Ctrl+W",
        "Ctrl+Tab",
        "Ctrl+Q",
        "Ctrl+R",
        "Ctrl+L",
        "Ctrl+Shift+C",
        "F5",
        "F11",
    ];

    pub const CURRENT: Self = if cfg!(target_os = "macos") {
        Self::MacOs
    } else if cfg!(windows) {
        Self::Windows
    } else {
        Self::Linux
    };

    /// A key of [`BINDINGS`](super::bindings::BINDINGS), as this platform's keyboards name it.
    pub fn key_label(self, key: &str) -> String {
        match self {
            Self::MacOs => key.replace("Ctrl+", "Cmd+"),
            Self::Linux | Self::Windows => key.to_owned(),
        }
    }
}
