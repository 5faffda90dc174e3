//! Why a search is refused.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] crate::table::Error),
    #[error("The formula search is not in this build yet.")]
    Unbuilt,
}
