//! What the program asks of the page. web/site/page.js has the other side.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub fn canvas(this: &Page) -> web_sys::HtmlCanvasElement;
    /// Its own address, with no fragment.
    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Page) -> String;
    /// The fragment that it was opened with, or nothing.
    #[wasm_bindgen(method, getter)]
    pub fn link(this: &Page) -> String;
    /// After a reload, the file of the drawing that was on screen.
    #[wasm_bindgen(method, getter, js_name = lastDrawing)]
    pub fn last_drawing(this: &Page) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = canSuspend)]
    pub fn can_suspend(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = reducesMotion)]
    pub fn reduces_motion(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = isTouched)]
    pub fn is_touched(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = isApple)]
    pub fn is_apple(this: &Page) -> bool;

    /// Stores a file for later visits, or with no bytes removes it.
    #[wasm_bindgen(method)]
    pub fn keep(this: &Page, path: &str, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(method)]
    pub fn download(this: &Page, name: &str, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    pub fn pick(this: &Page);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Page, text: &str);
    /// Reads the clipboard, and answers through `Inbox::paste`.
    #[wasm_bindgen(method)]
    pub fn paste(this: &Page, is_in_place: bool);
    /// These keys are to go to the browser, and not to the canvas.
    #[wasm_bindgen(method, js_name = leaveKeys)]
    pub fn leave_keys(this: &Page, keys: Vec<String>);
    /// After each frame: the notice, and the left, top, right and bottom of the text field that has the focus, if
    /// any has.
    #[wasm_bindgen(method, js_name = noteFrame)]
    pub fn note_frame(this: &Page, notice: &str, field: Vec<f32>, has_cells: bool);
    /// The file of the unsaved drawing on screen, and whether a change to it is still on its way there.
    #[wasm_bindgen(method, js_name = noteDrawing)]
    pub fn note_drawing(this: &Page, path: Option<&str>, is_changing: bool);
    #[wasm_bindgen(method, js_name = setTitle)]
    pub fn set_title(this: &Page, title: &str);
    /// Says that the cells run on the CPU.
    #[wasm_bindgen(method, js_name = noteNoGpu)]
    pub fn note_no_gpu(this: &Page);
    /// Says why the program cannot go on.
    #[wasm_bindgen(method)]
    pub fn stop(this: &Page, why: &str);
}
