//! Frees the calls that Java has dropped. Hive never closes a vector expression, and a session's
//! own classes stop running when it ends, so the one list is kept here and swept at each bind.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jni::JNIEnv;
use jni::objects::{JObject, WeakRef};
use jni::sys::jlong;

use crate::engine::Bound;
use crate::{Error, Result};

/// Each handle, with the Java object that owns it.
static OWNERS: Mutex<BTreeMap<jlong, WeakRef>> = Mutex::new(BTreeMap::new());

fn owners() -> MutexGuard<'static, BTreeMap<jlong, WeakRef>> {
    OWNERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a call until its owner frees it or is collected.
pub fn keep(env: &mut JNIEnv, owner: &JObject, bound: Bound) -> Result<jlong> {
    let owner = env.new_weak_ref(owner)?.ok_or_else(|| Error::input("a call has no owner"))?;
    let mut owners = owners();
    owners.retain(|&handle, owner| {
        let is_gone = owner.is_garbage_collected(env).unwrap_or(false);
        if is_gone {
            // SAFETY: it leaves the list now, and an owner that was collected runs no method.
            unsafe { release(handle) }
        }
        !is_gone
    });
    let handle = Box::into_raw(Box::new(bound)).expose_provenance() as jlong;
    owners.insert(handle, owner);
    Ok(handle)
}

pub fn free(handle: jlong) {
    if owners().remove(&handle).is_some() {
        // SAFETY: it just left the list, and its owner forgets it before calling this.
        unsafe { release(handle) }
    }
}

/// # Safety
/// The handle is 0, or came from [`keep`] and belongs to the receiver of the running native method,
/// which the JVM keeps alive and `Call` confines to one thread.
#[inline(always)]
pub unsafe fn borrow<'a>(handle: jlong) -> Result<&'a mut Bound> {
    // SAFETY: see above.
    unsafe { pointer(handle).as_mut() }.ok_or_else(|| Error::input("the call is closed"))
}

/// # Safety
/// The handle came from [`keep`], and is never used again.
unsafe fn release(handle: jlong) {
    // SAFETY: see above.
    drop(unsafe { Box::from_raw(pointer(handle)) });
}

#[inline(always)]
fn pointer(handle: jlong) -> *mut Bound {
    std::ptr::with_exposed_provenance_mut(handle as usize)
}
