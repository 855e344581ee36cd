//! Key presses as winit reports them on each platform and layout.

use crate::app::keys::KeyPress;
use crate::workbench::Platform::{Linux, MacOs, Windows};
use winit::keyboard::{Key, KeyCode, ModifiersState as Held, NamedKey};

use crate::workbench::tests::*;

/// The command of the key at `place`, whose character `unmodified` comes out as `typed`.
fn press(
    platform: Platform,
    modifiers: Held,
    place: KeyCode,
    unmodified: &str,
    typed: &str,
) -> Option<Command> {
    let [typed, unmodified] = [typed, unmodified].map(|text| Key::Character(text.into()));
    Command::for_key(
        &KeyPress {
            typed,
            unmodified,
            place: place.into(),
            modifiers,
        }
        .name(platform)?,
    )
}

#[test]
fn only_the_platforms_own_modifier_makes_a_shortcut_and_no_other_clears_the_grid() {
    for (platform, own, other) in [
        (MacOs, Held::SUPER, Held::CONTROL),
        (Linux, Held::CONTROL, Held::SUPER),
        (Windows, Held::CONTROL, Held::SUPER),
    ] {
        let c = |held, typed| press(platform, held, KeyCode::KeyC, "c", typed);
        assert_eq!(c(Held::empty(), "c"), Some(Clear));
        assert_eq!(c(own, "c"), Some(Copy));
        assert_eq!(c(own | Held::SHIFT, "C"), Some(CopyCommandLine));
        for held in [other, other | own, Held::ALT, Held::ALT | own] {
            assert_eq!(
                (c(held, "c"), c(held | Held::SHIFT, "C")),
                (None, None),
                "{platform:?} {held:?}"
            );
        }
    }
}

#[test]
fn a_german_keyboard_zooms_with_option_or_altgr() {
    assert_eq!(press(MacOs, Held::ALT, KeyCode::Digit5, "5", "["), Some(Zoom(-1)));
    for (platform, held) in [
        (Linux, Held::empty()),
        (Windows, Held::empty()),
        (Windows, Held::CONTROL | Held::ALT),
    ] {
        assert_eq!(
            press(platform, held, KeyCode::Digit9, "9", "]"),
            Some(Zoom(1)),
            "{platform:?} {held:?}"
        );
    }
}

#[test]
fn option_works_with_shift_and_alt_types_nothing_elsewhere() {
    assert_eq!(
        press(MacOs, Held::ALT | Held::SHIFT, KeyCode::Digit5, "(", "["),
        Some(Zoom(-1))
    );
    for platform in [Linux, Windows] {
        assert_eq!(
            press(platform, Held::ALT | Held::SHIFT, KeyCode::Equal, "=", "+"),
            None
        );
    }
}

#[test]
fn a_keys_place_stands_in_for_another_alphabet_but_not_for_an_accented_letter() {
    assert_eq!(press(Linux, Held::empty(), KeyCode::KeyR, "к", "к"), Some(Random));
    assert_eq!(press(MacOs, Held::SUPER, KeyCode::KeyZ, "я", "я"), Some(Undo));
    assert_eq!(press(MacOs, Held::ALT, KeyCode::KeyC, "c", "ç"), None);
    for platform in [Linux, Windows] {
        assert_eq!(press(platform, Held::empty(), KeyCode::KeyC, "c", "ć"), None);
    }
}

#[test]
fn a_named_key_acts_only_without_alt() {
    for platform in [Linux, MacOs, Windows] {
        let name = |modifiers| {
            let key = Key::Named(NamedKey::ArrowLeft);
            KeyPress {
                typed: key.clone(),
                unmodified: key,
                place: KeyCode::ArrowLeft.into(),
                modifiers,
            }
            .name(platform)
        };
        assert_eq!(
            (name(Held::empty()).as_deref(), name(Held::ALT)),
            (Some("Left"), None)
        );
    }
}
