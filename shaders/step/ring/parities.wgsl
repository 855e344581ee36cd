// The scan's tree. A word of level 0 holds the parities of 32 texels, a word of level 1 those of 32 words
// of level 0, and so on; four levels cover the longest ring.
const LEVEL_STARTS = array(0u, 4096u, 4224u, 4228u);
