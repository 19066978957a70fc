//! Pipelines, and the one layout that they all share.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, BlendFactor, DescriptorType, ShaderStageFlags as Stage};

use super::{Gpu, ImageSpec, owned::Owned};

/// The least that Vulkan guarantees.
const PUSH_CONSTANT_BYTES: u32 = 128;

/// Binding 0 is a uniform buffer, 1 and 2 are storage buffers, 3 and 4 are textures.
pub(super) struct Layout {
    pub raw: vk::PipelineLayout,
    pub bilinear: vk::Sampler,
    pub nearest: vk::Sampler,
    set: vk::DescriptorSetLayout,
}

impl Layout {
    pub const BINDINGS: [DescriptorType; 5] = [
        DescriptorType::UNIFORM_BUFFER,
        DescriptorType::STORAGE_BUFFER,
        DescriptorType::STORAGE_BUFFER,
        DescriptorType::COMBINED_IMAGE_SAMPLER,
        DescriptorType::COMBINED_IMAGE_SAMPLER,
    ];

    pub fn new(device: &ash::Device) -> Result<Self> {
        let bindings = Vec::from_iter((0..).zip(Self::BINDINGS).map(|(binding, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(Stage::ALL)
        }));
        let set_info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR)
            .bindings(&bindings);
        let nearest = vk::SamplerCreateInfo::default()
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let bilinear = nearest.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let constants =
            [vk::PushConstantRange::default().stage_flags(Stage::ALL).size(PUSH_CONSTANT_BYTES)];
        // SAFETY: each info borrows all that it points to.
        unsafe {
            let sets = [device.create_descriptor_set_layout(&set_info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&constants);
            Ok(Self {
                raw: device.create_pipeline_layout(&info, None)?,
                bilinear: device.create_sampler(&bilinear, None)?,
                nearest: device.create_sampler(&nearest, None)?,
                set: sets[0],
            })
        }
    }

    /// # Safety
    /// Call once, when `device` is idle.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: the caller's promise.
        unsafe {
            device.destroy_pipeline_layout(self.raw, None);
            device.destroy_descriptor_set_layout(self.set, None);
            device.destroy_sampler(self.bilinear, None);
            device.destroy_sampler(self.nearest, None);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Replace,
    Add,
    /// For premultiplied alpha.
    Over,
    /// Adds light without ever passing white.
    Screen,
}

/// Vertices come from their index alone. Depth is reversed: nearer is greater.
#[derive(Clone, Copy)]
pub struct GraphicsSpec<'a> {
    pub vertex: &'a [u32],
    pub fragment: &'a [u32],
    pub topology: vk::PrimitiveTopology,
    pub format: vk::Format,
    /// How many layers a multiview pass draws to. Zero for any other pass.
    pub views: u32,
    pub blend: Blend,
    pub has_depth: bool,
    /// The value of specialisation constant 0.
    pub variant: u32,
}

pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) bind_point: vk::PipelineBindPoint,
}

impl Pipeline {
    pub fn compute(gpu: &Arc<Gpu>, spirv: &[u32]) -> Result<Self> {
        let module = module(gpu, spirv)?;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage(Stage::COMPUTE, &module))
            .layout(gpu.layout.raw);
        // SAFETY: `info` borrows all that it points to.
        let made =
            unsafe { gpu.raw.create_compute_pipelines(gpu.pipeline_cache.raw, &[info], None) };
        let handle = gpu.own(made.map_err(|(_, error)| error)?[0]);
        Ok(Self { handle, bind_point: vk::PipelineBindPoint::COMPUTE })
    }

    pub fn graphics(gpu: &Arc<Gpu>, spec: GraphicsSpec) -> Result<Self> {
        let (vertex, fragment) = (module(gpu, spec.vertex)?, module(gpu, spec.fragment)?);
        let variant = specialised(&spec.variant);
        let stages = [stage(Stage::VERTEX, &vertex), stage(Stage::FRAGMENT, &fragment)]
            .map(|stage| stage.specialization_info(&variant));
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(spec.topology);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(spec.has_depth)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let attachments = [spec.blend.state()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::DEPTH_WRITE_ENABLE,
        ]);
        let formats = [spec.format];
        let depth_format =
            if spec.has_depth { ImageSpec::DEPTH_FORMAT } else { vk::Format::UNDEFINED };
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .view_mask(view_mask(spec.views))
            .color_attachment_formats(&formats)
            .depth_attachment_format(depth_format);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(gpu.layout.raw)
            .push_next(&mut rendering);
        // SAFETY: `info` borrows all that it points to.
        let made =
            unsafe { gpu.raw.create_graphics_pipelines(gpu.pipeline_cache.raw, &[info], None) };
        let handle = gpu.own(made.map_err(|(_, error)| error)?[0]);
        Ok(Self { handle, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        let kept = match self {
            Self::Replace => BlendFactor::ZERO,
            Self::Add => BlendFactor::ONE,
            Self::Over => BlendFactor::ONE_MINUS_SRC_ALPHA,
            Self::Screen => BlendFactor::ONE_MINUS_SRC_COLOR,
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self != Self::Replace)
            .src_color_blend_factor(BlendFactor::ONE)
            .dst_color_blend_factor(kept)
            .src_alpha_blend_factor(BlendFactor::ONE)
            .dst_alpha_blend_factor(kept)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }
}

pub(super) fn view_mask(views: u32) -> u32 {
    (1 << views) - 1
}

fn module(gpu: &Arc<Gpu>, spirv: &[u32]) -> Result<Owned<vk::ShaderModule>> {
    let info = vk::ShaderModuleCreateInfo::default().code(spirv);
    // SAFETY: the code is the shader compiler's output.
    Ok(gpu.own(unsafe { gpu.raw.create_shader_module(&info, None) }?))
}

fn specialised(variant: &u32) -> vk::SpecializationInfo<'_> {
    vk::SpecializationInfo::default()
        .map_entries(&[vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: 4 }])
        .data(bytemuck::bytes_of(variant))
}

fn stage<'a>(
    stage: Stage,
    module: &Owned<vk::ShaderModule>,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw).name(c"main")
}
