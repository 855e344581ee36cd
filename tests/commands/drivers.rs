//! The same checks under other drivers and subgroup sizes, and under the Khronos validation layer.
//!
//! Debian's `chromium` brings SwiftShader and a recent build of the layer.

use super::kernel_cache::{SWEEP, assert_swept};
use super::*;

const CHROMIUM: &str = "/usr/lib/chromium";

fn on_driver(folder: &Folder, arguments: &str, manifest: &str) -> Command {
    assert!(std::fs::exists(manifest).unwrap(), "{manifest} must be installed");
    let mut command = folder.command(&format!("{arguments} --json"));
    command
        .env("VK_DRIVER_FILES", manifest)
        .env("DIHEDRA_CACHE_DIR", folder.path("cache"));
    command
}

fn on_lavapipe(folder: &Folder, arguments: &str) -> Command {
    let manifests = std::fs::read_dir("/usr/share/vulkan/icd.d")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let manifest = manifests
        .map(|path| path.display().to_string())
        .find(|path| path.contains("lvp_icd"));
    on_driver(folder, arguments, &manifest.expect("lavapipe must be installed"))
}

#[track_caller]
fn json_from(command: &mut Command) -> Value {
    serde_json::from_str(&output_of(&command.assert().success())).unwrap()
}

#[test]
fn the_optimised_kernels_equal_the_reference_with_subgroups_of_8_and_16() {
    let folder = Folder::new();
    for lanes in [8, 16] {
        let with_lanes = |arguments: &str| {
            // Mesa's cache of shaders does not tell one width from another.
            let width = [
                ("LP_NATIVE_VECTOR_WIDTH", (32 * lanes).to_string()),
                ("MESA_SHADER_CACHE_DISABLE", "true".into()),
            ];
            // `scripts/test` turns off the driver's optimiser, which users have on.
            json_from(
                on_lavapipe(&folder, arguments)
                    .envs(width)
                    .env_remove("GALLIVM_PERF"),
            )
        };
        assert_eq!(
            with_lanes("adapters")[0]["adapter_report"]["subgroups"],
            json!([lanes, lanes])
        );
        for what in [
            "gpu --size 4096 --gens 25",
            "gpu --size 707x523 --rule D3 --gens 13",
            "auto --size 707x523 --gens 33",
            "shuffle --size 1152x600 --span 4 --unroll 4 --gens 49",
            "shuffle --size 707x523 --rule D3 --edges dead --gens 13",
        ] {
            let report = with_lanes(&format!("bench --check-all --kernel {what}"));
            assert_eq!(
                report["checked_cells"],
                report["width"].as_u64().unwrap() * report["height"].as_u64().unwrap()
            );
        }
    }
}

#[test]
fn swiftshader_passes_verify_and_starts_on_a_small_kernel() {
    let (folder, manifest) = (Folder::new(), format!("{CHROMIUM}/vk_swiftshader_icd.json"));
    let report = json_from(&mut on_driver(&folder, "verify", &manifest));
    assert_verified(&report);
    assert!(
        report["adapter"].as_str().unwrap().contains("SwiftShader"),
        "{report}"
    );
    let bench = "bench --size 201x300 --edges dead --gens 16 --check-all";
    assert_eq!(
        json_from(&mut on_driver(&folder, bench, &manifest))["kernel"],
        "strips --depth 4 --unroll 1"
    );
}

/// A sweep starts with all the checks of `verify`, so this one run covers both.
#[test]
fn the_validation_layer_has_nothing_to_say_about_verify_and_a_sweep() {
    let folder = Folder::new();
    let layer = json!({
        "name": "VK_LAYER_KHRONOS_validation", "type": "GLOBAL", "api_version": "1.3.0", "implementation_version": "1",
        "description": "", "library_path": format!("{CHROMIUM}/libVkLayer_khronos_validation.so"),
    });
    folder.write(
        "layer.json",
        json!({ "file_format_version": "1.2.0", "layer": layer }).to_string(),
    );
    let settings = [
        "validate_sync = true",
        "syncval_shader_accesses_heuristic = true",
        "check_shaders_caching = false",
        "report_flags = error,warn,info",
        "log_filename = layer.log",
        // naga gives every array a stride, which newer layers object to. wgpu silences that too, as its bug 7696.
        "message_id_filter = VUID-StandaloneSpirv-None-10684",
    ];
    folder.write(
        "vk_layer_settings.txt",
        settings
            .map(|setting| format!("khronos_validation.{setting}\n"))
            .concat(),
    );
    let mut sweep = on_lavapipe(&folder, SWEEP);
    sweep
        .env("VK_LAYER_PATH", folder.0.path())
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    // Some builds of the layer print a line of their own.
    let output = output_of(&sweep.assert().success());
    let report = output.lines().find(|line| line.starts_with('{')).unwrap();
    assert_swept(&folder, &serde_json::from_str(report).unwrap());
    let log = String::from_utf8(folder.read("layer.log")).unwrap();
    // The layer's greeting is the one message, and shows that it ran.
    assert!(
        log.matches("Validation Information").count() == 1 && log.contains("Synchronization"),
        "{log}"
    );
    assert!(
        !log.contains("Validation Error") && !log.contains("Warning"),
        "{log}"
    );
}
