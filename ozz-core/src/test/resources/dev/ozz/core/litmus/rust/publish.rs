// SPDX-License-Identifier: GPL-2.0 OR Apache-2.0
//! Publishes a value twice: with `Relaxed`, which is a bug, and with `Release` and `Acquire`.
#![no_std]

use core::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};
use core::sync::atomic::{fence, AtomicBool, AtomicU64};

static DATA: AtomicU64 = AtomicU64::new(0);
static READY: AtomicBool = AtomicBool::new(false);

const RELAXED: i64 = 0;
const RELEASE_ACQUIRE: i64 = 1;

extern "C" {
    fn rust_assertion_failed() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { rust_assertion_failed() }
}

#[inline(always)]
fn publish(order: Ordering, between: impl Fn()) {
    DATA.store(42, Relaxed);
    between();
    READY.store(true, order);
}

#[inline(always)]
fn consume(order: Ordering, between: impl Fn()) {
    if READY.load(order) {
        between();
        assert!(DATA.load(Relaxed) == 42);
    }
}

#[no_mangle]
pub extern "C" fn rust_reset(_: i64, _: i64, _: i64) -> i64 {
    READY.store(false, Relaxed);
    DATA.store(0, Relaxed);
    0
}

#[no_mangle]
pub extern "C" fn rust_publish(style: i64, _: i64, _: i64) -> i64 {
    match style {
        RELAXED => publish(Relaxed, || ()),
        RELEASE_ACQUIRE => publish(Release, || ()),
        _ => publish(Relaxed, || fence(Release)),
    }
    0
}

#[no_mangle]
pub extern "C" fn rust_consume(style: i64, _: i64, _: i64) -> i64 {
    match style {
        RELAXED => consume(Relaxed, || ()),
        RELEASE_ACQUIRE => consume(Acquire, || ()),
        _ => consume(Relaxed, || fence(Acquire)),
    }
    0
}
