//! Names a key press as [`BINDINGS`](crate::workbench::BINDINGS) does, on any platform and layout.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
#[cfg(not(target_family = "wasm"))]
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::workbench::{Command, Platform};

pub struct KeyPress {
    /// What the key types with Shift, Option or AltGr applied.
    pub typed: Key,
    /// What it types with no modifier.
    pub unmodified: Key,
    pub place: PhysicalKey,
    /// AltGr is not among these: winit reports only the character that it types.
    pub modifiers: ModifiersState,
}

impl KeyPress {
    pub fn new(event: &KeyEvent, modifiers: ModifiersState) -> Self {
        let typed = event.logical_key.clone();
        #[cfg(not(target_family = "wasm"))]
        let unmodified = event.key_without_modifiers();
        // A browser does not tell.
        #[cfg(target_family = "wasm")]
        let unmodified = Key::Unidentified(winit::keyboard::NativeKey::Unidentified);
        Self {
            typed,
            unmodified,
            place: event.physical_key,
            modifiers,
        }
    }

    /// `None` if it is held with a modifier that no binding uses, so that it never acts as the bare key.
    pub fn name(&self, platform: Platform) -> Option<String> {
        let (shortcut, typing) = match platform {
            Platform::MacOs => (ModifiersState::SUPER, Some(ModifiersState::ALT)),
            // Windows takes Ctrl+Alt for AltGr.
            Platform::Windows => (
                ModifiersState::CONTROL,
                Some(ModifiersState::CONTROL | ModifiersState::ALT),
            ),
            Platform::Linux => (ModifiersState::CONTROL, None),
        };
        match self.modifiers - ModifiersState::SHIFT {
            held if held.is_empty() => {
                // With most keys, Shift only chooses the character.
                let name = self.bare_name()?;
                let shifted = format!("Shift+{name}");
                let has_own_meaning = self.modifiers.shift_key() && Command::for_key(&shifted).is_some();
                Some(if has_own_meaning { shifted } else { name })
            }
            held if held == shortcut => {
                let shift = if self.modifiers.shift_key() { "Shift+" } else { "" };
                Some(format!("Ctrl+{shift}{}", self.bare_name()?))
            }
            held if Some(held) == typing => self.alternate_character(),
            _ => None,
        }
    }

    fn bare_name(&self) -> Option<String> {
        match (&self.typed, &self.unmodified, self.place) {
            (Key::Character(text), ..) if text.is_ascii() => Some(text.to_uppercase()),
            // A Latin key that AltGr made into another letter: a Polish ć is not C.
            (Key::Character(_), Key::Character(unmodified), _) if unmodified.is_ascii() => None,
            // On a layout without Latin letters, go by the key's place on the keyboard.
            (Key::Character(_), _, PhysicalKey::Code(code)) => Some(
                format!("{code:?}")
                    .trim_start_matches("Key")
                    .trim_start_matches("Digit")
                    .to_owned(),
            ),
            (Key::Named(NamedKey::Escape), ..) => Some("Esc".to_owned()),
            (Key::Named(NamedKey::Delete), ..) => Some("Del".to_owned()),
            (Key::Named(named), ..) => Some(format!("{named:?}").trim_start_matches("Arrow").to_owned()),
            _ => None,
        }
    }

    /// What Option or Ctrl+Alt typed, such as a German keyboard's `[`, unless the key types it anyway.
    fn alternate_character(&self) -> Option<String> {
        let Key::Character(text) = &self.typed else {
            return None;
        };
        let is_unchanged = self
            .unmodified
            .to_text()
            .is_some_and(|usual| usual.eq_ignore_ascii_case(text));
        (text.is_ascii() && !is_unchanged).then(|| text.to_uppercase())
    }
}
