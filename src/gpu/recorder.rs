//! The safe vocabulary in which passes are written.
//!
//! SAFETY, for every block in this file: a `Recorder` exists only while its command buffer is
//! recording, and each handle comes from an owner on the same device.

use std::cell::Cell;

use anyhow::Result;
use ash::vk::{self, AccessFlags2 as Access, ImageLayout, PipelineStageFlags2 as Stages};
use bytemuck::Pod;
use glam::UVec3;

use super::{
    Buffer, Gpu, Image, Pipeline,
    commands::MAX_TIMESTAMPS,
    pipeline::{Layout, view_mask},
};

const ANY_ACCESS: Access =
    Access::from_raw(Access::MEMORY_READ.as_raw() | Access::MEMORY_WRITE.as_raw());

/// What a shader reads and writes, in the order of its binding numbers.
#[derive(Clone, Copy, Default)]
pub struct Bindings<'a> {
    pub uniform: Option<&'a Buffer>,
    pub storage: &'a [&'a Buffer],
    pub textures: &'a [&'a Image],
}

/// What becomes of an attachment's old contents.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    Discard,
    Clear,
    Keep,
}

pub struct Recorder<'a> {
    gpu: &'a Gpu,
    buffer: vk::CommandBuffer,
    timestamps: vk::QueryPool,
    laps: Vec<&'static str>,
    /// The one being drawn to.
    layer: Cell<u32>,
}

#[expect(clippy::undocumented_unsafe_blocks, reason = "one note covers the file")]
impl<'a> Recorder<'a> {
    pub(super) fn begin(
        gpu: &'a Gpu,
        pool: vk::CommandPool,
        buffer: vk::CommandBuffer,
        timestamps: vk::QueryPool,
    ) -> Result<Self> {
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        unsafe {
            gpu.raw.reset_command_pool(pool, vk::CommandPoolResetFlags::empty())?;
            gpu.raw.begin_command_buffer(buffer, &once)?;
            gpu.raw.cmd_reset_query_pool(buffer, timestamps, 0, MAX_TIMESTAMPS);
            gpu.raw.cmd_write_timestamp2(buffer, Stages::ALL_COMMANDS, timestamps, 0);
        }
        Ok(Self { gpu, buffer, timestamps, laps: Vec::new(), layer: Cell::new(0) })
    }

    pub(super) fn end(self) -> Result<Vec<&'static str>> {
        self.barrier();
        unsafe { self.gpu.raw.end_command_buffer(self.buffer) }?;
        Ok(self.laps)
    }

    /// Names the work since the previous lap.
    pub fn lap(&mut self, name: &'static str) {
        self.laps.push(name);
        let query = self.laps.len() as u32;
        assert!(query < MAX_TIMESTAMPS);
        let (device, all) = (&self.gpu.raw, Stages::ALL_COMMANDS);
        unsafe { device.cmd_write_timestamp2(self.buffer, all, self.timestamps, query) }
    }

    /// Makes all that came before visible to all that follows, and to the CPU.
    pub fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stages::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stages::ALL_COMMANDS | Stages::HOST)
            .dst_access_mask(ANY_ACCESS | Access::HOST_READ)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.buffer, &info) }
    }

    pub(super) fn transition(&self, image: &Image, from: ImageLayout, to: ImageLayout) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(Stages::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stages::ALL_COMMANDS)
            .dst_access_mask(ANY_ACCESS)
            .old_layout(from)
            .new_layout(to)
            .image(image.raw)
            .subresource_range(image.spec.whole())];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.buffer, &info) }
    }

    /// Draws to each layer of `colour` in turn, and leaves it as a colour attachment.
    pub fn pass(&self, colour: &Image, depth: Option<&Image>, load: Load, draw: impl Fn()) {
        let attachment = self.attach(colour, load);
        let depth = depth.map(|image| (self.attach(image, Load::Clear), image));
        for (layer, view) in colour.layers.iter().enumerate() {
            let colours = [attachment.image_view(view.raw)];
            let depth = depth.map(|(info, image)| info.image_view(image.layers[layer].raw));
            let depth = depth.unwrap_or_default();
            let info = vk::RenderingInfo::default().color_attachments(&colours);
            self.layer.set(layer as u32);
            self.render(colour, info.depth_attachment(&depth), &draw);
        }
    }

    /// Draws to every layer at once. Nothing may be clipped, or Mesa 22 mixes the views up.
    pub fn multiview_pass(&self, colour: &Image, load: Load, draw: impl FnOnce()) {
        let colours = [self.attach(colour, load).image_view(colour.view.raw)];
        let info = vk::RenderingInfo::default().color_attachments(&colours);
        self.render(colour, info.view_mask(view_mask(colour.spec.layers)), draw);
    }

    fn render(&self, colour: &Image, info: vk::RenderingInfo, draw: impl FnOnce()) {
        let (area, size) = (vk::Rect2D::from(colour.spec.extent()), colour.spec.size.as_vec2());
        let viewport = vk::Viewport::default().width(size.x).height(size.y).max_depth(1.0);
        unsafe {
            self.gpu.raw.cmd_begin_rendering(self.buffer, &info.render_area(area).layer_count(1));
            self.gpu.raw.cmd_set_viewport(self.buffer, 0, &[viewport]);
            self.gpu.raw.cmd_set_scissor(self.buffer, 0, &[area]);
        }
        self.write_depth(false);
        draw();
        unsafe { self.gpu.raw.cmd_end_rendering(self.buffer) }
    }

    fn attach(&self, image: &Image, load: Load) -> vk::RenderingAttachmentInfo<'static> {
        let layout = attachment_layout(image);
        let (from, operation) = match load {
            Load::Discard => (ImageLayout::UNDEFINED, vk::AttachmentLoadOp::DONT_CARE),
            Load::Clear => (ImageLayout::UNDEFINED, vk::AttachmentLoadOp::CLEAR),
            Load::Keep => (layout, vk::AttachmentLoadOp::LOAD),
        };
        self.transition(image, from, layout);
        vk::RenderingAttachmentInfo::default()
            .image_layout(layout)
            .load_op(operation)
            .store_op(vk::AttachmentStoreOp::STORE)
    }

    /// Turns what a pass drew into a texture.
    pub fn make_texture(&self, image: &Image) {
        self.transition(image, attachment_layout(image), ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    }

    /// Turns a texture back into an attachment, and keeps its contents.
    pub fn make_attachment(&self, image: &Image) {
        self.transition(image, ImageLayout::SHADER_READ_ONLY_OPTIMAL, attachment_layout(image));
    }

    /// The index of the layer that [`pass`](Self::pass) is drawing to.
    pub fn layer(&self) -> u32 {
        self.layer.get()
    }

    pub fn write_depth(&self, enabled: bool) {
        unsafe { self.gpu.raw.cmd_set_depth_write_enable(self.buffer, enabled) }
    }

    pub fn bind(&self, pipeline: &Pipeline, bindings: Bindings) {
        let layout = &self.gpu.layout;
        let buffers =
            (0..).zip(bindings.uniform).chain((1..).zip(bindings.storage.iter().copied()));
        let buffers = Vec::from_iter(buffers.map(|(binding, buffer)| {
            let info = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
            (binding, [info.buffer(buffer.handle.raw)])
        }));
        let textures = Vec::from_iter((3..).zip(bindings.textures).map(|(binding, image)| {
            let info = vk::DescriptorImageInfo::default()
                .sampler(if image.spec.can_filter() { layout.bilinear } else { layout.nearest })
                .image_layout(ImageLayout::SHADER_READ_ONLY_OPTIMAL);
            (binding, [info.image_view(image.view.raw)])
        }));
        let write = |binding: u32| {
            let kind = Layout::BINDINGS[binding as usize];
            vk::WriteDescriptorSet::default().dst_binding(binding).descriptor_type(kind)
        };
        let writes = Vec::from_iter(
            (buffers.iter().map(|(binding, info)| write(*binding).buffer_info(info)))
                .chain(textures.iter().map(|(binding, info)| write(*binding).image_info(info))),
        );
        let (point, push) = (pipeline.bind_point, &self.gpu.push_descriptor);
        unsafe {
            self.gpu.raw.cmd_bind_pipeline(self.buffer, point, pipeline.handle.raw);
            push.cmd_push_descriptor_set(self.buffer, point, layout.raw, 0, &writes);
        }
    }

    pub fn constants(&self, constants: &impl Pod) {
        let (layout, bytes) = (self.gpu.layout.raw, bytemuck::bytes_of(constants));
        let stages = vk::ShaderStageFlags::ALL;
        unsafe { self.gpu.raw.cmd_push_constants(self.buffer, layout, stages, 0, bytes) }
    }

    /// The shader finds its layer in the instance index.
    pub fn draw(&self, vertices: std::ops::Range<u32>) {
        let count = vertices.end - vertices.start;
        unsafe { self.gpu.raw.cmd_draw(self.buffer, count, 1, vertices.start, self.layer.get()) }
    }

    pub fn draw_instances(&self, vertices: u32, instances: u32) {
        unsafe { self.gpu.raw.cmd_draw(self.buffer, vertices, instances, 0, 0) }
    }

    /// `command` starts with a `VkDrawIndirectCommand` whose first instance is 0.
    pub fn draw_indirect(&self, command: &Buffer) {
        unsafe { self.gpu.raw.cmd_draw_indirect(self.buffer, command.handle.raw, 0, 1, 0) }
    }

    pub fn dispatch(&self, groups: UVec3) {
        unsafe { self.gpu.raw.cmd_dispatch(self.buffer, groups.x, groups.y, groups.z) }
    }

    /// `commands` has a `VkDispatchIndirectCommand` at `byte_offset`.
    pub fn dispatch_indirect(&self, commands: &Buffer, byte_offset: u64) {
        unsafe { self.gpu.raw.cmd_dispatch_indirect(self.buffer, commands.handle.raw, byte_offset) }
    }

    pub fn zero(&self, buffer: &Buffer) {
        let target = buffer.handle.raw;
        unsafe { self.gpu.raw.cmd_fill_buffer(self.buffer, target, 0, vk::WHOLE_SIZE, 0) }
    }

    /// Replaces a texture's contents.
    pub fn upload(&self, from: &Buffer, to: &Image) {
        let (layout, region) = (ImageLayout::TRANSFER_DST_OPTIMAL, [whole_copy(to)]);
        self.transition(to, ImageLayout::UNDEFINED, layout);
        let (device, from) = (&self.gpu.raw, from.handle.raw);
        unsafe { device.cmd_copy_buffer_to_image(self.buffer, from, to.raw, layout, &region) }
        self.transition(to, layout, ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    }

    /// Copies out what a pass drew, one layer after the other.
    pub fn download(&self, from: &Image, to: &Buffer) {
        let (layout, region) = (ImageLayout::TRANSFER_SRC_OPTIMAL, [whole_copy(from)]);
        self.transition(from, attachment_layout(from), layout);
        let (device, to) = (&self.gpu.raw, to.handle.raw);
        unsafe { device.cmd_copy_image_to_buffer(self.buffer, from.raw, layout, to, &region) }
    }
}

fn attachment_layout(image: &Image) -> ImageLayout {
    match image.spec.is_depth() {
        true => ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        false => ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
    }
}

fn whole_copy(image: &Image) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(image.spec.layers);
    vk::BufferImageCopy::default()
        .image_subresource(layers)
        .image_extent(image.spec.extent().into())
}
