// For rules that can depend on the whole state of each neighbour. The file that includes this supplies
// `next_state`, which takes the nine cells in reading order. Unless the rule reads CORNERS, those are 0.
#include step/families/visible_words.wgsl

alias Visible = Word;
alias Nine = array<Word, 9>;

struct PartialStep {
    above: Line,
    west: Word,
    east: Word,
}

fn visible_part(word: Word) -> Visible {
    return word;
}

fn line_of(west: Word, here: Word, east: Word, odd_column: bool) -> Line {
    var line: Line;
#for plane in PLANES
    line[$plane] = here[$plane];
#if CORNERS
    line[$PLANES + $plane] = west[$plane];
    line[2 * $PLANES + $plane] = east[$plane];
#end
#end
    return line;
}

fn begin(above: Line, west: Word, here: Word, east: Word) -> PartialStep {
    return PartialStep(above, west, east);
}

fn finish(started: PartialStep, level: Line, below: Line, odd_row: bool) -> Word {
    let lines = array(started.above, level, below);
    var nine: Nine;
    nine[3] = started.west;
    nine[5] = started.east;
#for row in 3
#for plane in PLANES
    nine[3 * $row + 1][$plane] = lines[$row][$plane];
#if CORNERS
    nine[3 * $row][$plane] = lines[$row][$PLANES + $plane];
    nine[3 * $row + 2][$plane] = lines[$row][2 * $PLANES + $plane];
#end
#end
#end
    return next_state(nine);
}
