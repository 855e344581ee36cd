//! The entry points of the whole program in a web page.
#![cfg(target_family = "wasm")]

use dihedra::checks::cases;
use dihedra::{Gpu, Result};
use dihedra_window::app::browser::{self, Inbox, Page};
use dihedra_window::strands;
use js_sys::Function;
use wasm_bindgen::prelude::*;

#[allow(
    deprecated,
    reason = "wasm-bindgen marks its support for suspending as experimental in this way"
)]
mod suspendable {
    use super::*;

    /// Call this first, and once.
    #[wasm_bindgen(jspi, js_name = beginStrands)]
    pub fn begin_strands(can_suspend: bool, on_panic: Function) {
        std::panic::set_hook(Box::new(move |panic| {
            drop(on_panic.call1(&JsValue::NULL, &panic.to_string().into()))
        }));
        strands::begin(can_suspend);
    }
}

/// Opens the window on the page's canvas.
#[wasm_bindgen(js_name = openWindow)]
pub fn open_window(page: Page) -> Result<Inbox, JsError> {
    Ok(browser::open(page)?)
}

async fn run_checks(wanted: &str, report: &Function) -> Result<String> {
    let gpu = Gpu::request().await?;
    for case in cases(&gpu)?
        .into_iter()
        .filter(|case| case.to_string().contains(wanted))
    {
        let difference = case.run(&gpu).err().map(|error| error.to_string());
        report
            .call2(&JsValue::NULL, &case.to_string().into(), &difference.into())
            .ok();
        strands::pause().await;
    }
    Ok(gpu.name().to_owned())
}

/// Checks the shaders against the reference, in the cases whose names contain `wanted`.
/// `report` gets each check's name, and what differed if anything did.
/// The answer is the adapter's name.
#[wasm_bindgen]
pub fn verify(wanted: String, report: Function) -> js_sys::Promise {
    js_sys::Promise::new(&mut |succeed, fail| {
        let (wanted, report) = (wanted.clone(), report.clone());
        strands::spawn(async move {
            drop(match run_checks(&wanted, &report).await {
                Ok(adapter) => succeed.call1(&JsValue::NULL, &adapter.into()),
                Err(error) => fail.call1(&JsValue::NULL, &JsError::from(error).into()),
            })
        });
    })
}
