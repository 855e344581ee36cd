// The numbers that describe a rule which is too large to be written into its kernel.
#declare step RULE_DATA
@group(0) @binding(RULE_DATA) var<storage> rule_data: array<u32>;

// Kernels are cached and checked by their text, so the text must differ whenever the numbers do.
const RULE_DIGEST = $DIGEST;
