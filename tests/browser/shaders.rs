//! Chromium's compiler is stricter than naga, and makes other code.

use dihedra::Gpu;
use dihedra::checks::cases;

use super::*;

#[test]
fn verify_passes_in_the_page() {
    let visit = Visit::new(&WEBGPU);
    visit.open("verify.html");
    let mut done = 0;
    while visit.all("#verdict[data-ok]", "id") == json!([]) {
        done = visit.until("another check", || {
            let count = visit
                .evaluate("document.querySelectorAll('li, [data-ok]').length")
                .as_u64()?;
            (count > done).then_some(count)
        });
    }
    assert_eq!(visit.all(".wrong", "textContent"), json!([]));
    assert!(
        visit.text("#verdict").starts_with("All ") && done > 100,
        "{}",
        visit.text("#verdict")
    );
}

/// wgpu offers a page no subgroups, so `verify` there leaves these out.
#[test]
fn the_shaders_with_subgroups_compile() {
    let gpu = Gpu::open().unwrap();
    for case in cases(&gpu).unwrap() {
        if ["shuffle", "as a search"]
            .iter()
            .any(|kind| case.to_string().contains(kind))
        {
            case.run(&gpu).unwrap();
        }
    }
    let mut shaders = gpu.compiled_shaders();
    shaders.retain(|(_, source)| source.contains("subgroup"));
    assert!(shaders.iter().any(|(file, _)| *file == "step/block.wgsl"));
    let divergent = "@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) { if i > 0 { workgroupBarrier(); } }";
    shaders.push(("divergent", divergent.to_owned()));

    let visit = Visit::new(&WEBGPU);
    visit.open("icon.svg");
    let refused = visit.evaluate(&format!(
        "(async shaders => {{
            const device = await (await navigator.gpu.requestAdapter()).requestDevice({{ requiredFeatures: ['subgroups'] }});
            const refused = [];
            for (const [file, source] of shaders) {{
                const {{ messages }} = await device.createShaderModule({{ code: 'enable subgroups;' + source }}).getCompilationInfo();
                refused.push(...messages.filter(each => each.type == 'error').map(each => `${{file}}: ${{each.message}}`));
            }}
            return refused;
        }})({})",
        json!(shaders)
    ));
    let [only] = &refused.as_array().unwrap()[..] else {
        panic!("{refused:#}")
    };
    assert!(only.as_str().unwrap().starts_with("divergent"), "{only}");
}
