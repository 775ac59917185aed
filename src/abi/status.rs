//! How an entry point reports a failure.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use hivemask::guard::{Fault, guarded};
use hivemask::{ErrorKind, Result};

use super::types::{HM_ERROR_CALL, HM_ERROR_INPUT, HM_ERROR_INTERNAL, HM_ERROR_SETUP, HM_OK};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last failure, valid until its next one. Empty if there was none.
#[unsafe(no_mangle)]
pub extern "C" fn hm_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[inline(always)]
pub fn status(body: impl FnOnce() -> Result<()>) -> i32 {
    guarded(body).map_or_else(|fault| record(&fault), |()| HM_OK)
}

#[cold]
fn record(fault: &Fault) -> i32 {
    let message = CString::new(fault.message().replace('\0', " ")).unwrap_or_default();
    // A thread that is exiting has nowhere to keep the message; the code still tells.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    match fault {
        Fault::Panic => HM_ERROR_INTERNAL,
        Fault::Error(error) => match error.kind() {
            ErrorKind::Call => HM_ERROR_CALL,
            ErrorKind::Setup => HM_ERROR_SETUP,
            ErrorKind::Input => HM_ERROR_INPUT,
        },
    }
}
