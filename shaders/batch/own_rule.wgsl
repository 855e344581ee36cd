// Each board's own rule, as `gpu/step/own_rules.rs` writes it.

@group(0) @binding(Binding_Rules) var<storage> rules: array<u32>;

var<private> own_states: u32;
// Each of the rule's bits, in all 32 places.
var<private> own_rule: array<u32, $RULE_BITS>;

fn set_up_own_rule() {
    let start = held.board * job.rule_stride;
    own_states = rules[start];
    var bits: array<u32, $RULE_WORDS>;
#for word in RULE_WORDS
    bits[$word] = rules[start + 1u + $word];
#end
#for bit in RULE_BITS
    own_rule[$bit] = 0u - ((bits[$bit / 32] >> ($bit % 32)) & 1u);
#end
}
