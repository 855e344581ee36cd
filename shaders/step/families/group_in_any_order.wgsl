// The group automaton with any FOLD, on those of the nine cells that have a bit in COUNTED.
#include step/families/whole_cells.wgsl
#include step/families/group_cell.wgsl

fn next_state(nine: Nine) -> Word {
#for place in 9
    let live$place = select(0u, live(nine[$place]), (($COUNTED >> $place) & 1) == 1);
#end
    let sums = RowSums(add_three(live0, live1, live2), add_three(live3, live4, live5), add_three(live6, live7, live8));
    return next_element(live4, $FOLD, sums);
}
