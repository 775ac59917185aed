//! The native methods that check, bind and free a call. They run once a query, so they may use
//! Java strings; values never do.

use jni::JNIEnv;
use jni::objects::{JClass, JObject, JObjectArray, JString};
use jni::sys::jlong;

use super::entry::entry;
use super::host::{JavaHost, new_strings, optional_strings, string, strings};
use super::{arguments, handles};
use crate::engine::{Bound, Site, Type};
use crate::ffi::guard::inject_fault;
use crate::{Result, functions, lines};

/// Gives the result's type, and then the names of its columns.
pub extern "system" fn check<'local>(
    mut env: JNIEnv<'local>,
    _: JClass,
    name: JString,
    types: JObjectArray,
    constants: JObjectArray,
) -> JObjectArray<'local> {
    entry(&mut env, |env| {
        let function = functions::find(&string(env, &name)?)?;
        let constants = optional_strings(env, &constants)?;
        constants.iter().flatten().for_each(|text| inject_fault("check", text.as_bytes()));
        let types = strings(env, &types)?;
        let columns = arguments::check(function, &types, &constants, trims_doubles(env)?)?;
        new_strings(env, columns)
    })
}

/// The call's note is the fingerprints of the keys that it read.
pub extern "system" fn function(
    mut env: JNIEnv,
    call: JObject,
    name: JString,
    types: JObjectArray,
    options: JObjectArray,
    home: JString,
    host: JObject,
) -> jlong {
    entry(&mut env, |env| {
        let function = functions::find(&string(env, &name)?)?;
        let mut types = arguments::read_types(function, &strings(env, &types)?)?;
        types.resize(function.inputs.len(), Type::Text);
        let (options, home) = (strings(env, &options)?, string(env, &home)?);
        options.iter().for_each(|option| inject_fault("bind", option.as_bytes()));
        let (bound, note) = {
            let host = JavaHost::new(env, &host);
            let built_in_database = || host.built_in_database();
            let site = Site::new(&home, &host, &built_in_database);
            (function.bound_to(&types, &options, &site)?, site.fingerprints.take().join(","))
        };
        hand_over(env, &call, bound, &note)
    })
}

/// The call's note says what will happen to each field.
pub extern "system" fn interceptor(
    mut env: JNIEnv,
    call: JObject,
    keys: JObjectArray,
    values: JObjectArray,
    host: JObject,
) -> jlong {
    entry(&mut env, |env| {
        let settings: Vec<_> =
            strings(env, &keys)?.into_iter().zip(strings(env, &values)?).collect();
        settings.iter().for_each(|(_, value)| inject_fault("bind", value.as_bytes()));
        let (bound, note) = {
            let host = JavaHost::new(env, &host);
            lines::flume::bind(&settings, &|| host.built_in_database())?
        };
        hand_over(env, &call, bound, &note)
    })
}

pub extern "system" fn free(mut env: JNIEnv, _: JObject, handle: jlong) {
    entry(&mut env, |_| {
        handles::free(handle);
        Ok(())
    })
}

/// Whether this is Java 19 or later, whose own text of a DOUBLE earlier releases took.
fn trims_doubles(env: &mut JNIEnv) -> Result<bool> {
    let (class, signature) = ("java/lang/Double", "(D)Ljava/lang/String;");
    let text = env.call_static_method(class, "toString", signature, &[2e23.into()])?.l()?;
    Ok(string(env, &text.into())? == "2.0E23")
}

fn hand_over(env: &mut JNIEnv, call: &JObject, bound: Bound, note: &str) -> Result<jlong> {
    let note = env.new_string(note)?;
    env.set_field(call, "note", "Ljava/lang/String;", (&note).into())?;
    handles::keep(env, call, bound)
}
