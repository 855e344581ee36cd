// A group rule's births and survivals. ALGEBRA supplies `product`, `live`, `decode` and `encode`, and codes state 1 as BORN.
#include step/families/totalistic.wgsl
#include $ALGEBRA

fn next_element(alive: u32, survivor: Word, sums: RowSums) -> Word {
    let will_live = lives_next(alive, sums);
    let survives = will_live & alive;
    var next: Word;
#for plane in PLANES
    next[$plane] = (survivor[$plane] & survives) | select(0u, will_live ^ survives, (($BORN >> $plane) & 1) == 1);
#end
    return next;
}
