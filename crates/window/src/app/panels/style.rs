//! How the panels look in each theme.

use dihedra_core::view::{Colour, Theme, is_light};
use egui::{Color32, FontData, FontFamily, FontId, Shadow, TextStyle, Visuals, vec2};

use super::icons;

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever reads better on `background`.
pub fn ink_on(background: Colour) -> Color32 {
    if is_light(background) {
        Color32::BLACK
    } else {
        Color32::WHITE
    }
}

/// Inter for text, Hack for figures, and Lucide for icons. They can be used from the next frame on.
pub fn set_fonts(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::empty();
    for (name, bytes) in [
        ("Inter", damascene_fonts_inter::INTER_VARIABLE),
        ("Hack", epaint_default_fonts::HACK_REGULAR),
        ("egui's arrows", epaint_default_fonts::EGUI_ICONS),
        ("Lucide", lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts
            .font_data
            .insert(name.into(), FontData::from_static(bytes).into());
    }
    for (family, names) in [
        (FontFamily::Proportional, &["Inter", "egui's arrows"][..]),
        (FontFamily::Monospace, &["Hack", "Inter"]),
        (FontFamily::Name(icons::FAMILY.into()), &["Lucide"]),
    ] {
        fonts
            .families
            .insert(family, names.iter().map(ToString::to_string).collect());
    }
    context.set_fonts(fonts);
}

/// The panels are shades of the theme's own background, and what is lit takes its accent.
pub fn apply(context: &egui::Context, theme: Theme) {
    let (mode, mut visuals) = match theme.is_light() {
        true => (egui::Theme::Light, Visuals::light()),
        false => (egui::Theme::Dark, Visuals::dark()),
    };
    let ground = theme.ground_and_cells()[0];
    let ink = if visuals.dark_mode {
        colour([0xe4, 0xe9, 0xf5])
    } else {
        colour([0x14, 0x18, 0x22])
    };
    let shade = |share: f32| colour(ground).lerp_to_gamma(ink, share);
    let accent = colour(match theme {
        Theme::Ember => [0xc8, 0x50, 0x14],
        Theme::Aurora => [0x0f, 0x82, 0x64],
        Theme::Neon => [0x8c, 0x32, 0xdc],
        Theme::Dark | Theme::Light | Theme::ColourBlind | Theme::Own(_) => [0x2d, 0x64, 0xdc],
    });
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (shade(0.05), shade(0.065), shade(0.0));
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (accent, Color32::WHITE);
    visuals.hyperlink_color = accent.lerp_to_gamma(ink, 0.3);
    visuals.weak_text_color = Some(shade(0.62));
    visuals.error_fg_color = colour(if visuals.dark_mode {
        [0xff, 0x9c, 0x6e]
    } else {
        [0xb0, 0x28, 0x00]
    });
    visuals.window_stroke.color = shade(0.2);
    visuals.window_corner_radius = 10.into();
    visuals.menu_corner_radius = 8.into();
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = shade(0.14);
    for (state, fill, text) in [
        (&mut widgets.noninteractive, 0.05, 0.88),
        (&mut widgets.inactive, 0.13, 0.88),
        (&mut widgets.open, 0.13, 1.0),
        (&mut widgets.hovered, 0.21, 1.0),
        (&mut widgets.active, 0.28, 1.0),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (shade(fill), shade(fill), shade(text));
        state.corner_radius = 5.into();
    }
    widgets.hovered.bg_stroke.color = shade(0.21);
    // Anything that blinks or fades would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    context.set_theme(mode);
    context.set_visuals_of(mode, visuals);
    context.all_styles_mut(|style| {
        // A bar that only shows on hovering would hide that there is more.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.slider_rail_height = 4.0;
        style.spacing.indent = 14.0;
        style.animation_time = 0.0;
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.interact_size.y = 21.0;
        style.interaction.selectable_labels = false;
        for (kind, size) in [
            (TextStyle::Heading, 15.0),
            (TextStyle::Body, 12.5),
            (TextStyle::Button, 12.5),
            (TextStyle::Small, 10.5),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
    });
    context.options_mut(|options| options.zoom_with_keyboard = false);
}
