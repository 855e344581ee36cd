// For a family whose `Visible` is an array of VISIBLE_WORDS.

fn shifted(low: Visible, high: Visible, bits: u32) -> Visible {
    var visible: Visible;
#for part in VISIBLE_WORDS
    visible[$part] = (low[$part] >> bits) | (high[$part] << (32u - bits));
#end
    return visible;
}

// WGSL's own `select` takes no arrays.
fn select_visible(otherwise: Visible, chosen: Visible, condition: bool) -> Visible {
    var visible: Visible;
#for part in VISIBLE_WORDS
    visible[$part] = select(otherwise[$part], chosen[$part], condition);
#end
    return visible;
}
