//! Wallwalk for the JVM, through JNI.
