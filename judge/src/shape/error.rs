//! Why the text of a shape is refused.

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ShapeError {
    /// The byte of the text to point at.
    pub at: usize,
    pub message: String,
}

impl ShapeError {
    pub(super) fn new(at: usize, message: impl Into<String>) -> ShapeError {
        ShapeError {
            at,
            message: message.into(),
        }
    }
}
