//! Declaring native methods, moving arrays across, and turning failures into exceptions.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jni::objects::{JByteArray, JPrimitiveArray, TypeArray};
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, Outcome, jni_str};
use serde::de::DeserializeOwned;
use wallwalk_core::{Error, Refusal};

/// Why a native method throws.
pub enum Failure {
    /// Bad input.
    Input(String),
    /// The system, or a fault in this library.
    State(String),
    Jni(jni::errors::Error),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<Refusal> for Failure {
    #[cold]
    fn from(why: Refusal) -> Self {
        Error::from(why).into()
    }
}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(error)
    }
}

/// Exports each function as the static method of that name. One that starts with `env` may use Java's objects;
/// the others never touch JNI unless they fail, which makes them cheaper.
macro_rules! natives {
    () => {};
    (fn $name:ident($env:ident $(, $argument:ident: $type:ty)* $(,)?) -> $result:ty $body:block $($rest:tt)*) => {
        natives!(@export $name($($argument: $type),*) -> $result, with_env, |$env| $body);
        natives!($($rest)*);
    };
    (fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty $body:block $($rest:tt)*) => {
        natives!(@export $name($($argument: $type),*) -> $result, without_env, || $body);
        natives!($($rest)*);
    };
    (@export $name:ident($($argument:ident: $type:ty),*) -> $result:ty, $guard:ident, $call:expr) => {
        #[unsafe(export_name = concat!("Java_wallwalk_Native_", stringify!($name)))]
        #[allow(non_snake_case)]
        extern "system" fn $name<'java>(
            unowned: jni::EnvUnowned<'java>,
            _class: jni::objects::JClass<'java>,
            $($argument: $type),*
        ) -> $result {
            $crate::bridge::$guard(unowned, $call)
        }
    };
}

pub fn with_env<'java, T: Default>(
    mut env: EnvUnowned<'java>,
    call: impl FnOnce(&mut Env<'java>) -> Result<T>,
) -> T {
    match env.with_env(call).into_outcome() {
        Outcome::Ok(value) => return value,
        Outcome::Err(failure) => throw(env, failure),
        Outcome::Panic(payload) => throw(env, panicked(payload)),
    }
    T::default()
}

#[inline(always)]
pub fn without_env<T: Default>(env: EnvUnowned<'_>, call: impl FnOnce() -> Result<T>) -> T {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => return value,
        Ok(Err(failure)) => throw(env, failure),
        Err(payload) => throw(env, panicked(payload)),
    }
    T::default()
}

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Failure {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Failure::State(format!("a fault in Wallwalk: {cause}"))
}

#[cold]
fn throw(mut env: EnvUnowned<'_>, failure: Failure) {
    let (class, message) = match failure {
        Failure::Input(cause) => (jni_str!("wallwalk/WallwalkException"), cause),
        Failure::Jni(jni::errors::Error::NullPtr(_)) => {
            (jni_str!("java/lang/NullPointerException"), "an array is null".to_owned())
        }
        Failure::State(cause) => (jni_str!("java/lang/IllegalStateException"), cause),
        Failure::Jni(error) => (jni_str!("java/lang/IllegalStateException"), error.to_string()),
    };
    // Throwing reports the pending exception as an error. One that is pending already is kept.
    let _ = env.with_env(|env| env.throw_new(class, JNIString::from(message)));
}

/// A copy of a Java array, so that another thread's writes cannot change it under a call.
pub fn read<T: TypeArray + Default>(env: &Env<'_>, array: &JPrimitiveArray<'_, T>) -> Result<Vec<T>> {
    let mut items = vec![T::default(); array.len(env)?];
    array.get_region(env, 0, &mut items)?;
    Ok(items)
}

pub fn array<'java, T: TypeArray>(env: &mut Env<'java>, items: &[T]) -> Result<JPrimitiveArray<'java, T>> {
    let array = JPrimitiveArray::new(env, items.len())?;
    array.set_region(env, 0, items)?;
    Ok(array)
}

pub fn optional_bytes(env: &Env<'_>, array: &JByteArray<'_>) -> Result<Option<Vec<u8>>> {
    Ok(if array.is_null() { None } else { Some(env.convert_byte_array(array)?) })
}

/// Text travels as UTF-8 bytes: JNI's own strings use another encoding.
pub fn text(env: &Env<'_>, array: &JByteArray<'_>) -> Result<String> {
    String::from_utf8(env.convert_byte_array(array)?).map_err(|cause| Failure::Input(cause.to_string()))
}

pub fn from_json<T: DeserializeOwned>(env: &Env<'_>, array: &JByteArray<'_>) -> Result<T> {
    serde_json::from_slice(&env.convert_byte_array(array)?).map_err(|cause| {
        // The caller never saw this text, so its line would only mislead.
        let place = format!(" at line {} column {}", cause.line(), cause.column());
        Failure::Input(cause.to_string().trim_end_matches(&place).into())
    })
}

pub fn to_json<'java>(env: &mut Env<'java>, value: &impl serde::Serialize) -> Result<JByteArray<'java>> {
    let json = serde_json::to_vec(value).map_err(|cause| Failure::State(cause.to_string()))?;
    Ok(env.byte_array_from_slice(&json)?)
}

/// Hands an object to Java, as returning the `Box` would.
pub fn address<T: Send>(object: Box<T>) -> i64 {
    Box::into_raw(object).expose_provenance() as i64
}

/// A Java `int` that must not be negative.
pub fn count<T: TryFrom<i32>>(what: &str, number: i32) -> Result<T> {
    T::try_from(number).map_err(|_| Failure::Input(format!("{what} cannot be {number}")))
}

/// The rules' reason for a "no". Bad input stays a failure.
pub fn refusal(error: impl Into<Error>) -> Result<Refusal> {
    let error = error.into();
    error.refusal().ok_or_else(|| error.into())
}

/// A number, or in its place `Native.REFUSED` plus the number of the refusal.
#[inline]
pub fn number_or_refusal(outcome: std::result::Result<f64, Refusal>) -> Result<f64> {
    const REFUSED: f64 = 1e9;
    outcome.or_else(|why| Ok(REFUSED + f64::from(refusal(why)? as u8)))
}
