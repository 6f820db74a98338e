//! Joins `crate::browser` to a web worker. `src/engine/instance.ts` is the other side.
//!
//! Text crosses as UTF-8 in the module's memory: outwards by its address and length, and inwards
//! through one buffer, which the worker sizes and then fills.

use std::cell::RefCell;

use crate::browser::{Page, Typed, Worker};
use crate::limits::browser::{ON_TICK, begin_stack, memory};
use crate::limits::{Budget, fresh_seed};

#[global_allocator]
static ALLOCATOR: memory::Counting = memory::Counting;

getrandom::register_custom_getrandom!(random_bytes);

/// For the generator that `num-prime` makes in each test of a large number.
fn random_bytes(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    bytes.fill_with(|| fresh_seed() as u8);
    Ok(())
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn send(event: *const u8, length: usize);
    safe fn print(text: *const u8, length: usize);
    /// Leaves the line in the buffer, and says whether there is one.
    safe fn read_line(prompt: *const u8, length: usize) -> bool;
    safe fn is_stop_asked() -> bool;
    /// Whether the browser can leave the module's stack and come back to it.
    safe fn can_suspend() -> bool;
    safe fn report_panic(message: *const u8, length: usize);
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

fn take_buffer() -> String {
    String::from_utf8(BUFFER.take()).expect("the worker encodes text as UTF-8")
}

struct Browser;

impl Page for Browser {
    fn send(&self, event: &str) {
        send(event.as_ptr(), event.len());
    }

    fn print(&self, text: &str) {
        print(text.as_ptr(), text.len());
    }

    fn read_line(&self, prompt: &str) -> Typed {
        if !can_suspend() {
            Typed::Unable
        } else if read_line(prompt.as_ptr(), prompt.len()) {
            Typed::Line(take_buffer())
        } else if is_stop_asked() {
            Typed::Stop
        } else {
            Typed::End
        }
    }
}

fn tick(budget: &Budget) {
    Browser.send(&Worker::progress_event(budget));
    if is_stop_asked() {
        budget.interrupt();
    }
}

/// `memory` is the limit in bytes.
#[unsafe(no_mangle)]
extern "C" fn start(memory: usize) {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        report_panic(message.as_ptr(), message.len());
    }));
    ON_TICK.get_or_init(|| tick);
    WORKER.set(Some(Worker::new(Box::new(Browser), memory)));
}

#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// Answers the request that is in the buffer.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    begin_stack(can_suspend());
    let request = take_buffer();
    WORKER.with_borrow_mut(|worker| worker.as_mut().expect("it is started first").answer(&request));
}
