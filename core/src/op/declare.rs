//! What it takes to be an operation. `docs/maintaining/extending.md` shows one.

use serde::Serialize;

use super::Answer;
use super::data::Data;
use super::session::Context;
use crate::{Error, Refusal};

/// Declares what operations take. An `Option` may be left out. The doc comments reach every language.
macro_rules! arguments {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $item
    )+};
}

/// Declares what operations give. The doc comments reach every language.
macro_rules! answers {
    ($($item:item)+) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )+};
}

/// How an answer tells of a refusal.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum Form {
    /// It has `ok`. A refusal is only that and `why`.
    Verdict,
    /// It has `ok`, and is never refused.
    Granted,
    /// A refusal is the negative or empty answer, and `why`.
    Finding,
    /// Its own type says it all.
    Plain,
}

/// The arguments of one operation. `LoadChunkOp` is the operation `load_chunk`.
pub(super) trait Operation {
    type Answer: Serialize;
    const FORM: Form = Form::Verdict;
    /// Whether a `batch` may hold it.
    const IN_BATCH: bool = false;

    /// A refusal may be returned as an error.
    fn apply(&self, cx: &mut Context<'_>) -> Result<Self::Answer, Error>;

    /// The answer to a refusal, if that is more than `ok` and `why`.
    fn refused(&self, _why: Refusal) -> Option<Self::Answer> {
        None
    }

    /// The bytes that it reads, if it reads any. `reads_data!()` gives both of these.
    fn data(&self) -> Option<&Data> {
        None
    }

    fn data_mut(&mut self) -> Option<&mut Data> {
        None
    }

    fn run(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let (answer, why) = match self.apply(cx) {
            Ok(answer) => (Some(answer), None),
            Err(Error::Refused(why)) => (self.refused(why), Some(why)),
            Err(error) => return Err(error),
        };
        let has_ok = answer.is_none() || matches!(Self::FORM, Form::Verdict | Form::Granted);
        Ok(answer.as_ref().map(Answer::of).unwrap_or_default().judged(has_ok, why))
    }
}

/// In an [`Operation`]: a refusal is this answer, and `why`.
macro_rules! finding {
    ($nothing:expr) => {
        const FORM: Form = Form::Finding;

        fn refused(&self, _: Refusal) -> Option<Self::Answer> {
            Some($nothing)
        }
    };
}

/// In an [`Operation`] whose arguments have `#[serde(skip_deserializing, flatten)] data: Data`.
macro_rules! reads_data {
    () => {
        fn data(&self) -> Option<&Data> {
            Some(&self.data)
        }

        fn data_mut(&mut self) -> Option<&mut Data> {
            Some(&mut self.data)
        }
    };
}

/// In an [`Operation`] that changes the keys that are `given` and reads them all: the new value, and the answer
/// of the same name.
macro_rules! changed {
    ($given:ident, $now:ident => $module:ident::$name:ident; $($key:ident)+) => {{
        $(let $key = $given.$key.unwrap_or($now.$key);)+
        ($module::$name { $($key),+ }, $name { $($key),+ })
    }};
}

/// Makes [`Op`](super::Op) of the list in `calls/mod.rs`.
macro_rules! operations {
    ($($name:literal => $variant:ident($file:ident::$arguments:ident),)+) => {
        use $crate::op::{Answer, data::Data, declare::Operation, lenient, session::Context};

        /// One call with its arguments. Make one from JSON; `docs/operations.md` lists the keys of each.
        #[derive(Clone, Debug, serde::Serialize)]
        #[serde(tag = "op")]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = concat!("The operation `", $name, "`.")] #[serde(rename = $name)] $variant($file::$arguments),)+
        }

        impl Op {
            /// The name of every operation.
            pub const NAMES: &'static [&'static str] = &[$($name),+];
            const IN_BATCH: &'static [bool] = &[$($file::$arguments::IN_BATCH),+];

            /// Its name, as the key `op` gives it.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $name,)+ }
            }

            /// `None` for an unknown name.
            pub(super) fn with_arguments(name: &str, keys: serde_json::Value) -> Option<Result<Self, $crate::Error>> {
                match name { $($name => Some(lenient::read(keys).map(Self::$variant)),)+ _ => None }
            }

            pub(super) fn run(&self, cx: &mut Context<'_>) -> Result<Answer, $crate::Error> {
                match self { $(Self::$variant(arguments) => arguments.run(cx),)+ }
            }

            pub(super) fn data(&self) -> Option<&Data> {
                match self { $(Self::$variant(arguments) => arguments.data(),)+ }
            }

            pub(super) fn data_mut(&mut self) -> Option<&mut Data> {
                match self { $(Self::$variant(arguments) => arguments.data_mut(),)+ }
            }

            #[cfg(feature = "schema")]
            pub(super) fn describe_all(types: &mut schemars::SchemaGenerator) -> serde_json::Value {
                [$($crate::op::schema::describe::<$file::$arguments>($name, stringify!($file), types)),+].into()
            }
        }
    };
}
