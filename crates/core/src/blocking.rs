//! The one place where a future becomes a blocking call.
//!
//! Whatever needs a result from the GPU is an `async fn`, and its blocking twin only passes it to [`block_on`].
//! The future at the bottom, which waits for the device, asks [`may_block`] who is polling it. Under [`block_on`] it
//! sleeps in the driver, which is the quickest way to wait. Under any other executor it returns `Pending`.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Wake, Waker};

use crate::error::{Error, Result};

/// What an `async fn` returns where it is a method of a trait object.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

struct NeverWoken;

impl Wake for NeverWoken {
    fn wake(self: Arc<Self>) {}
}

/// A constant, by whose address a future recognises [`block_on`].
static BLOCKING: LazyLock<Waker> = LazyLock::new(|| Arc::new(NeverWoken).into());

/// Runs `future` to its end. It keeps no state, so it works inside a task of any runtime, and inside itself.
///
/// It fails where nothing can block, as in a browser, unless the future has nothing to wait for.
pub fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    match pin!(future).poll(&mut Context::from_waker(&BLOCKING)) {
        Poll::Ready(result) => result,
        Poll::Pending => Err(Error::input(
            "this call waits for the GPU, and nothing can block here; await its asynchronous form",
        )),
    }
}

/// Whether the caller is [`block_on`].
pub async fn may_block() -> bool {
    poll_fn(|context| Poll::Ready(context.waker().data() == BLOCKING.data())).await
}
