//! How the panels look in each theme.

use dihedra_core::view::{Colour, Theme};
use egui::{Color32, Shadow, TextStyle, Visuals, vec2};

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever reads better on `background`.
pub fn ink_on([red, green, blue]: Colour) -> Color32 {
    let brightness = 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
    if brightness > 1400 {
        Color32::BLACK
    } else {
        Color32::WHITE
    }
}

pub fn apply(context: &egui::Context, theme: Theme) {
    let (mode, mut visuals) = match theme {
        Theme::Light => (egui::Theme::Light, Visuals::light()),
        Theme::Dark | Theme::ColourBlind => (egui::Theme::Dark, Visuals::dark()),
    };
    let text = if visuals.dark_mode {
        Color32::from_gray(215)
    } else {
        Color32::from_gray(30)
    };
    if visuals.dark_mode {
        visuals.panel_fill = colour([0x13, 0x17, 0x1f]);
        visuals.window_fill = colour([0x17, 0x1c, 0x26]);
        visuals.extreme_bg_color = colour([0x08, 0x0a, 0x0f]);
        visuals.widgets.inactive.weak_bg_fill = colour([0x29, 0x30, 0x3f]);
        visuals.widgets.inactive.bg_fill = colour([0x29, 0x30, 0x3f]);
        visuals.widgets.open.weak_bg_fill = colour([0x29, 0x30, 0x3f]);
        visuals.selection.bg_fill = colour([0x28, 0x55, 0xb4]);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = colour([0xff, 0x9c, 0x6e]);
    } else {
        visuals.panel_fill = Color32::from_gray(240);
        visuals.window_fill = Color32::from_gray(240);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_gray(218);
        visuals.widgets.inactive.bg_fill = Color32::from_gray(208);
        visuals.error_fg_color = colour([0xb0, 0x28, 0x00]);
    }
    visuals.widgets.noninteractive.fg_stroke.color = text;
    visuals.widgets.inactive.fg_stroke.color = text;
    // Anything that blinks or fades would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    context.set_theme(mode);
    context.set_visuals_of(mode, visuals);
    context.all_styles_mut(|style| {
        // A bar that only shows on hovering would hide that there is more.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.animation_time = 0.0;
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.interact_size.y = 21.0;
        style.interaction.selectable_labels = false;
        style
            .text_styles
            .insert(TextStyle::Heading, egui::FontId::proportional(16.0));
        style
            .text_styles
            .insert(TextStyle::Small, egui::FontId::proportional(11.0));
    });
    context.options_mut(|options| options.zoom_with_keyboard = false);
}
