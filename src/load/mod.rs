//! Reads model files.

/// Which files a model may refer to.
pub struct Access;
/// Why a model could not be read.
pub struct LoadError;
/// How a model is read.
pub struct LoadOptions;
