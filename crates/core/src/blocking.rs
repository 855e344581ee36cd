//! The one place where a future becomes a blocking call.
//!
//! Whatever needs a result from the GPU is an `async fn`, and its blocking twin only passes it to [`block_on`].
//! The future at the bottom, which waits for the device, asks [`may_block`] who is polling it. Under [`block_on`] it
//! sleeps in the driver, which is the quickest way to wait. Under any other executor it returns `Pending`.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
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

/// How a web page, which has one thread, lets blocking code wait.
pub trait Scheduler: Sync {
    /// Suspends the caller until `poll` is ready, and lets the page go on meanwhile. Returns at once if the caller
    /// cannot be suspended.
    fn wait(&self, poll: &mut dyn FnMut(&mut Context) -> Poll<()>);

    /// Suspends the caller for a moment, if it has had the thread for long.
    fn give_way(&self);
}

/// Only a page sets it.
pub static SCHEDULER: OnceLock<&dyn Scheduler> = OnceLock::new();
/// How many calls of [`uninterrupted`] are under way.
static UNINTERRUPTED: AtomicUsize = AtomicUsize::new(0);

const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");

fn scheduler() -> Option<&'static dyn Scheduler> {
    IS_IN_BROWSER.then(|| SCHEDULER.get().copied()).flatten()
}

/// Runs `future` to its end. It keeps no state, so it works inside a task of any runtime, and inside itself.
///
/// It fails where nothing can block, as in a browser with no [`Scheduler`], unless the future has nothing to wait for.
pub fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let (mut future, mut result) = (pin!(future), None);
    let mut poll = |context: &mut Context| future.as_mut().poll(context).map(|ended| result = Some(ended));
    if poll(&mut Context::from_waker(&BLOCKING)).is_pending() {
        scheduler().inspect(|scheduler| scheduler.wait(&mut poll));
    }
    result.unwrap_or_else(|| {
        Err(Error::input(
            "this call waits for the GPU, and nothing can block here; await its asynchronous form",
        ))
    })
}

/// Whether the caller is [`block_on`], on a thread that can sleep.
pub async fn may_block() -> bool {
    !IS_IN_BROWSER && poll_fn(|context| Poll::Ready(context.waker().data() == BLOCKING.data())).await
}

/// Long work on the CPU calls this now and then, with no lock held, so that it does not freeze a page.
#[inline]
pub fn give_way() {
    if let Some(scheduler) = scheduler().filter(|_| UNINTERRUPTED.load(Ordering::Relaxed) == 0) {
        scheduler.give_way();
    }
}

/// Runs a parallel iterator whose items may call [`give_way`]. In a page it must not be suspended, because rayon's
/// queue points into its stack.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    UNINTERRUPTED.fetch_add(1, Ordering::Relaxed);
    let done = work();
    UNINTERRUPTED.fetch_sub(1, Ordering::Relaxed);
    done
}
