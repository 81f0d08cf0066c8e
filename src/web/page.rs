//! All that crosses between the engine and its page. `playground/src/engine/instance.ts` has the
//! other ends.

use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;

mod import {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        /// A message in JSON, and the bytes that go with it.
        pub fn tell(json: *const u8, length: usize, bytes: *const u8, count: usize);
        /// Waits for the next message, and gives its length.
        pub safe fn listen() -> usize;
        /// Copies that message to `target`.
        pub fn take(target: *mut u8);
        pub safe fn pause(milliseconds: f64) -> bool;
        /// Milliseconds since the start of 1970.
        pub safe fn clock() -> f64;
    }
}

#[unsafe(no_mangle)]
extern "C" fn serve() {
    super::serve();
}

pub fn tell(message: &Value) {
    tell_with(message, &[]);
}

pub fn tell_with(message: &Value, bytes: &[u8]) {
    let json = message.to_string();
    // SAFETY: the page only reads these two slices, and only during the call.
    unsafe { import::tell(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len()) }
}

pub fn hear_bytes() -> Vec<u8> {
    let mut bytes = vec![0; import::listen()];
    // SAFETY: the page writes as many bytes as it has just said.
    unsafe { import::take(bytes.as_mut_ptr()) };
    bytes
}

pub fn hear<T: DeserializeOwned>() -> T {
    serde_json::from_slice(&hear_bytes()).expect("the page is built with its engine")
}

/// Lets the worker see its messages for at least `time`, and tells whether one said to stop.
pub fn pause(time: Duration) -> bool {
    import::pause(time.as_secs_f64() * 1000.0)
}

/// The time since the start of 1970. It never goes back.
pub fn date() -> Duration {
    Duration::from_secs_f64(import::clock() / 1000.0)
}
