// What the host sends with each submission, and what it reads afterwards.
#declare soups Input Output

@group(0) @binding(4) var<storage> input: Input;
@group(0) @binding(5) var<storage, read_write> output: Output;
