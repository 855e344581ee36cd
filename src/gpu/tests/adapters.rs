//! What is decided from an adapter's description alone, for the cards that are not at hand.

use dihedra_core::error::ErrorKind;
use dihedra_core::memory::SystemMemory;
use wgpu::Backend::{Dx12, Metal, Vulkan};
use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

use crate::gpu::adapters::{Candidate, choose_adapter};
use crate::gpu::capacity::memory_for_adapter;
use crate::gpu::profile::Compiler;
use crate::testing::*;

fn listed(adapters: &[(&str, wgpu::Backend)]) -> Vec<Candidate> {
    adapters
        .iter()
        .map(|&(name, backend)| Candidate {
            name: name.into(),
            backend,
            is_usable: true,
        })
        .collect()
}

#[test]
fn the_tasks_on_a_node_take_its_identical_cards_in_turn() {
    let node = listed(&[
        ("NVIDIA A40", Vulkan),
        ("NVIDIA A40", Vulkan),
        ("NVIDIA A40", Dx12),
        ("llvmpipe", Vulkan),
    ]);
    for wanted in [None, Some("a40")] {
        assert_eq!(
            [0, 1, 2, 3].map(|task| choose_adapter(&node, wanted, task).unwrap()),
            [0, 1, 0, 1]
        );
    }
    assert_eq!(
        [0, 1].map(|task| choose_adapter(&node, Some("1"), task).unwrap()),
        [1, 1]
    );
}

#[test]
fn a_digit_is_a_number_and_a_model_number_is_part_of_a_name() {
    let mut desk = listed(&[("Intel UHD 770", Vulkan), ("GeForce RTX 4090", Vulkan)]);
    assert_eq!(choose_adapter(&desk, Some("4090"), 0).unwrap(), 1);
    let error = choose_adapter(&desk, Some("4"), 0).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Input && error.to_string().contains("1: GeForce"),
        "{error}"
    );
    desk[0].is_usable = false;
    assert_eq!(choose_adapter(&desk, None, 0).unwrap(), 1);
    assert_eq!(
        choose_adapter(&desk, Some("0"), 0).unwrap_err().kind(),
        ErrorKind::NoAdapter
    );
}

#[test]
fn only_a_known_compiler_starts_on_a_large_kernel() {
    for (name, device_type, backend, vendor, has_subgroups, compiler) in [
        ("NVIDIA A40", DiscreteGpu, Vulkan, 0x10de, true, Compiler::Nvidia),
        (
            "Radeon RX 6900 XT",
            DiscreteGpu,
            Dx12,
            0x1002,
            true,
            Compiler::LargeCard,
        ),
        (
            "Radeon RX 6900 XT, through FXC",
            DiscreteGpu,
            Dx12,
            0x1002,
            false,
            Compiler::Unknown,
        ),
        ("Apple M2", IntegratedGpu, Metal, 0, true, Compiler::SmallCard),
        (
            "Microsoft Basic Render Driver",
            Cpu,
            Dx12,
            0x1414,
            true,
            Compiler::Unknown,
        ),
        ("SwiftShader Device", Cpu, Vulkan, 0x1ae0, true, Compiler::Unknown),
        (
            "Adreno X1",
            IntegratedGpu,
            Vulkan,
            0x5143,
            true,
            Compiler::Unknown,
        ),
        (
            "llvmpipe (LLVM 15)",
            Cpu,
            Vulkan,
            0x10005,
            true,
            Compiler::Lavapipe,
        ),
    ] {
        let info = wgpu::AdapterInfo {
            name: name.into(),
            device_type,
            backend,
            vendor,
            ..gpu().info().clone()
        };
        assert_eq!(Compiler::of(&info, has_subgroups), compiler, "{name}");
    }
}

#[test]
fn a_mac_gets_the_subgroup_kernel_though_it_reports_subgroups_of_four() {
    for (backend, vendor, sizes, has_subgroups, text, variant) in [
        (Metal, 0, [4, 64], true, "Life", Variant::Shuffle),
        (Vulkan, 0x10de, [32, 32], true, "Life", Variant::Blocks),
        (Vulkan, 0x10de, [32, 32], true, "WireWorld", Variant::Shuffle),
        (Dx12, 0x10de, [32, 32], false, "WireWorld", Variant::Blocks),
        (Vulkan, 0x1002, [32, 64], true, "WireWorld", Variant::Blocks),
    ] {
        let [subgroup_min_size, subgroup_max_size] = sizes;
        let info = wgpu::AdapterInfo {
            backend,
            vendor,
            subgroup_min_size,
            subgroup_max_size,
            ..gpu().info().clone()
        };
        assert_eq!(
            Variant::for_card(&info, has_subgroups, &rule(text)),
            variant,
            "{backend}, {vendor}"
        );
    }
}

#[test]
fn an_adapter_that_uses_the_systems_memory_leaves_some() {
    const MIB: u64 = 1 << 20;
    let laptop = |free: u64| SystemMemory {
        total: 16_384 * MIB,
        free: free * MIB,
    };
    assert_eq!(
        memory_for_adapter(laptop(15_000), IntegratedGpu),
        Some((8192 - 512) * MIB)
    );
    assert_eq!(
        memory_for_adapter(laptop(4000), IntegratedGpu),
        Some((4000 - 512) * MIB)
    );
    assert_eq!(memory_for_adapter(laptop(15_000), Cpu), Some(13_500 * MIB));
    assert_eq!(memory_for_adapter(laptop(400), Cpu), Some(300 * MIB));
    assert_eq!(memory_for_adapter(laptop(15_000), DiscreteGpu), None);
}
