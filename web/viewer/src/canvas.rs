//! Draws cells on a page's canvas, with the GPU or without.

use dihedra::render::{Drawing, LookPass, Passage, Picture, Target};
use dihedra::{Error, Gpu, Renderer, Result};
use dihedra_core::view::{Camera, Look, Palette, Raster};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::Device;

struct OnGpu {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pass: LookPass,
    renderer: Renderer,
    picture: Option<Picture>,
}

pub struct Canvas {
    element: HtmlCanvasElement,
    on_gpu: Option<OnGpu>,
}

fn cannot_draw<T>(_: T) -> Error {
    Error::failed("the canvas cannot be drawn on")
}

impl OnGpu {
    fn new(instance: &wgpu::Instance, gpu: &Gpu, element: &HtmlCanvasElement) -> Result<Self> {
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(element.clone()))
            .map_err(cannot_draw)?;
        Ok(Self {
            gpu: gpu.clone(),
            config: surface
                .get_default_config(&gpu.adapter, 0, 0)
                .ok_or(())
                .map_err(cannot_draw)?,
            surface,
            pass: LookPass::new(gpu),
            renderer: Renderer::new(gpu),
            picture: None,
        })
    }

    /// A canvas's texture expires once the page waits for anything, so this comes after all that is awaited.
    fn show(&mut self, picture: &Picture, camera: Camera, palette: &Palette) -> Result<()> {
        if [self.config.width, self.config.height] != camera.viewport {
            [self.config.width, self.config.height] = camera.viewport;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(texture) = self.surface.get_current_texture() else {
            return Err(cannot_draw(()));
        };
        let view = texture.texture.create_view(&Default::default());
        let target = Target {
            view: &view,
            format: self.config.format,
        };
        let [width, height] = camera.viewport.map(|side| side as i32);
        let (picture, around) = (Some((picture, camera)), Some(palette.outside));
        self.renderer.show_picture(
            picture,
            [0, 0, width, height],
            camera.viewport,
            palette,
            around,
            target,
        )?;
        self.gpu.queue.present(texture);
        Ok(())
    }
}

fn context_of(
    element: &HtmlCanvasElement,
    [width, height]: [u32; 2],
) -> Result<CanvasRenderingContext2d, JsValue> {
    element.set_width(width);
    element.set_height(height);
    element
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .dyn_into()
        .map_err(JsValue::from)
}

fn show_raster(element: &HtmlCanvasElement, raster: &Raster, camera: &Camera) -> Result<(), JsValue> {
    let [width, height] = raster.camera.viewport;
    let small: HtmlCanvasElement = element.clone_node()?.unchecked_into();
    let image = ImageData::new_with_u8_clamped_array(Clamped(raster.pixels.as_flattened()), width)?;
    context_of(&small, [width, height])?.put_image_data(&image, 0.0, 0.0)?;
    let context = context_of(element, camera.viewport)?;
    context.set_image_smoothing_enabled(false);
    let ([left, top], side) = raster.place_in(camera);
    let [width, height] = [width, height].map(|pixels| f64::from(pixels) * side);
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&small, left, top, width, height)
}

impl Canvas {
    pub fn new(device: &Device, element: HtmlCanvasElement) -> Result<Self> {
        let gpu = device.instance.as_ref().zip(device.backend.gpu());
        let on_gpu = gpu
            .map(|(instance, gpu)| OnGpu::new(instance, gpu, &element))
            .transpose()?;
        Ok(Self { element, on_gpu })
    }

    pub async fn draw(
        &mut self,
        mut drawing: Drawing<'_>,
        camera: Camera,
        palette: &Palette,
        look: Look,
        passage: Passage,
    ) -> Result<()> {
        match (&mut self.on_gpu, &mut drawing) {
            (Some(own), drawing) => {
                let picture = own
                    .pass
                    .draw_async(drawing, &camera, palette, look, passage, own.picture.take())
                    .await?;
                own.show(&picture, camera, palette)?;
                own.picture = Some(picture);
                Ok(())
            }
            (None, Drawing::Engine(engine)) => show_raster(
                &self.element,
                &Raster::of(*engine, &camera, palette).await?,
                &camera,
            )
            .map_err(cannot_draw),
            (None, _) => Err(cannot_draw(())),
        }
    }
}
