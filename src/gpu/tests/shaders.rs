//! Every shader is valid, and can be translated for the platforms that are not at hand.

use std::sync::Arc;

use dihedra_test_support::repository::files_under;
use naga::back::{hlsl, msl, spv};
use naga::front::wgsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::checks::{Case, cases};
use crate::gpu::Kernel;
use crate::gpu::{Gpu, Variant};
use crate::testing::{gpu, own_gpu};

fn translate(source: &str) -> Result<(), Box<dyn std::error::Error>> {
    let module = wgsl::parse_str(source)?;
    let info = Validator::new(
        ValidationFlags::all(),
        Capabilities::default() | Capabilities::SUBGROUP,
    )
    .validate(&module)?;
    let words = spv::write_vec(
        &module,
        &info,
        &spv::Options {
            lang_version: (1, 3),
            ..Default::default()
        },
        None,
    )?;
    // naga takes an array and an alias of it for one type, and then writes them as two, which no driver need accept.
    let mut validator = assert_cmd::Command::new("spirv-val");
    validator
        .args(["--target-env", "vulkan1.1", "-"])
        .write_stdin(bytemuck::cast_slice(&words))
        .ok()?;
    // The first versions with subgroup shuffles.
    let metal = msl::Options {
        lang_version: (2, 1),
        ..Default::default()
    };
    let (_, translated) = msl::write_string(&module, &info, &metal, &Default::default())?;
    translated
        .entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))?;
    let direct3d = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        ..Default::default()
    };
    let translated =
        hlsl::Writer::new(String::new(), &direct3d, &Default::default()).write(&module, &info, None)?;
    translated
        .entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))?;
    Ok(())
}

/// Metal and DX12 get these forms of the shaders. `commands` runs lavapipe's own under the validation layer.
fn with_sampled_reads(mut gpu: Gpu) -> Gpu {
    Arc::get_mut(&mut gpu.profile).unwrap().reads_storage_faster = false;
    gpu
}

/// The rest of `verify` is the same whatever the features, and `commands` runs all of it.
#[test]
fn the_shaders_that_use_optional_features_translate() {
    let gpu = with_sampled_reads(own_gpu());
    let is_optional = |case: &Case| case.searches || case.kernel.kernel == Kernel::Tuned(Variant::Shuffle);
    let optional: Vec<Case> = cases(&gpu).unwrap().into_iter().filter(is_optional).collect();
    assert!(optional.iter().any(|case| !case.searches));
    verify_and_translate(&gpu, &optional);
}

#[test]
fn verify_covers_every_shader_within_wgpus_default_limits_and_each_one_translates() {
    let adapter = &gpu().adapter;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("default limits"),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = with_sampled_reads(Gpu::from_wgpu(adapter, &device, &queue));
    verify_and_translate(&gpu, &cases(&gpu).unwrap());
    let compiled = gpu.compiled_shaders();
    for path in files_under(&["shaders"], "wgsl") {
        let text = std::fs::read_to_string(&path).unwrap();
        if text.contains("@compute") || text.contains("@fragment") {
            assert!(
                compiled.iter().any(|(file, _)| path.ends_with(file)),
                "verify never runs {path:?}"
            );
        }
    }
}

fn verify_and_translate(gpu: &Gpu, cases: &[Case]) {
    for case in cases {
        case.run(gpu).unwrap_or_else(|error| panic!("{case}: {error}"));
    }
    let compiled = gpu.compiled_shaders();
    for (file, source) in &compiled {
        translate(source).unwrap_or_else(|error| panic!("{file}: {error:?}"));
        assert!(
            !(source.contains("@compute") && source.contains("var<uniform>")),
            "{file} would leak on lavapipe"
        );
        let reads_storage = |line: &str| line.contains("texture_storage") && line.contains(", read>");
        assert!(
            !source.lines().any(reads_storage),
            "{file} would get no barrier on DX12"
        );
    }
}
