//! What a web page has in place of threads.
//!
//! A strand is a task that may block. The browser suspends it meanwhile (JavaScript Promise Integration), and goes on
//! with the page. So the worker and the jobs are the same code as in the native window. Strands take turns, and never
//! run at once. In a browser that cannot suspend, they must not wait for a GPU.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use dihedra_core::blocking::{SCHEDULER, Scheduler};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::MessageChannel;
use web_time::Instant;

/// A strand that has had the thread this long gives way when it is next asked to.
const LONGEST_TURN: Duration = Duration::from_millis(20);

thread_local! {
    static UNSTARTED: RefCell<Vec<Pin<Box<dyn Future<Output = ()>>>>> = RefCell::default();
    static STARTER: Bell = Bell::default();
    /// When the strand that is running got the thread. `None` while none is.
    static RUNNING_SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
    static NEXT_TASKS: NextTasks = NextTasks::new();
}

/// Runs callbacks in tasks of their own. A timer would too, but only 250 times a second, and seldom in a hidden tab.
struct NextTasks {
    channel: MessageChannel,
    waiting: Rc<RefCell<VecDeque<Function>>>,
}

impl NextTasks {
    fn new() -> Self {
        let channel = MessageChannel::new().expect("every browser has message channels");
        let waiting = Rc::<RefCell<VecDeque<Function>>>::default();
        let own = waiting.clone();
        let run_next = Closure::<dyn Fn()>::new(move || {
            let next = own.borrow_mut().pop_front();
            next.map(|callback| callback.call0(&JsValue::NULL));
        });
        channel
            .port1()
            .set_onmessage(Some(run_next.into_js_value().unchecked_ref()));
        Self { channel, waiting }
    }
}

/// It is kept once the page has had a chance to draw and to take input, and `time` has passed.
fn after(time: Duration) -> Promise {
    Promise::new(
        &mut |keep, _| match web_sys::window().filter(|_| !time.is_zero()) {
            Some(window) => {
                let milliseconds = time.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32;
                window
                    .set_timeout_with_callback_and_timeout_and_arguments_0(&keep, milliseconds)
                    .ok();
            }
            None => NEXT_TASKS.with(|tasks| {
                tasks.waiting.borrow_mut().push_back(keep);
                tasks.channel.port2().post_message(&JsValue::NULL).ok();
            }),
        },
    )
}

/// Lets the page draw and take input.
pub async fn pause() {
    JsFuture::from(after(Duration::ZERO)).await.ok();
}

/// Wakes the one task that waits for it. A ring that comes first is not lost.
#[derive(Clone, Default)]
pub struct Bell(Rc<RefCell<(bool, Option<Waker>)>>);

impl Bell {
    pub fn ring(&self) {
        let (_, waker) = self.0.replace((true, None));
        waker.into_iter().for_each(Waker::wake);
    }

    /// Waits for a ring, or until `deadline`.
    pub async fn wait(&self, deadline: Option<Instant>) {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let mut timer = left.map(|left| JsFuture::from(after(left)));
        poll_fn(|context| {
            let (has_rung, _) = self.0.replace((false, Some(context.waker().clone())));
            match has_rung
                || timer
                    .as_mut()
                    .is_some_and(|timer| Pin::new(timer).poll(context).is_ready())
            {
                true => Poll::Ready(()),
                false => Poll::Pending,
            }
        })
        .await;
    }
}

/// Wakes a suspended strand, by keeping the promise that it waits for.
struct Alarm(Function);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.call0(&JsValue::NULL).ok();
    }
}

struct Suspending;

fn suspend(until: &Promise) {
    RUNNING_SINCE.set(None);
    #[expect(
        deprecated,
        reason = "wasm-bindgen marks its support as experimental in this way"
    )]
    js_sys::futures::jspi_block_on_promise(until).ok();
    RUNNING_SINCE.set(Some(Instant::now()));
}

impl Scheduler for Suspending {
    fn wait(&self, poll: &mut dyn FnMut(&mut Context) -> Poll<()>) {
        while RUNNING_SINCE.get().is_some() {
            let mut waker = Waker::noop().clone();
            let woken = Promise::new(&mut |keep, _| waker = Arc::new(Alarm(keep)).into());
            if poll(&mut Context::from_waker(&waker)).is_ready() {
                return;
            }
            suspend(&woken);
        }
    }

    fn give_way(&self) {
        if RUNNING_SINCE
            .get()
            .is_some_and(|since| since.elapsed() > LONGEST_TURN)
        {
            suspend(&after(Duration::ZERO));
        }
    }
}

/// Starts a strand. Any code may call it.
pub fn spawn(strand: impl Future<Output = ()> + 'static) {
    UNSTARTED.with_borrow_mut(|unstarted| unstarted.push(Box::pin(strand)));
    STARTER.with(Bell::ring);
}

/// Call this once, from a function that is exported with `#[wasm_bindgen(jspi)]`. Only tasks that descend from one
/// can be suspended, so this task starts all the strands.
pub fn begin(can_suspend: bool) {
    if can_suspend {
        SCHEDULER.get_or_init(|| &Suspending);
    }
    spawn_local(async {
        loop {
            STARTER.with(Bell::clone).wait(None).await;
            for mut strand in UNSTARTED.take() {
                spawn_local(poll_fn(move |context| {
                    RUNNING_SINCE.set(Some(Instant::now()));
                    let polled = strand.as_mut().poll(context);
                    RUNNING_SINCE.set(None);
                    polled
                }));
            }
        }
    });
}
