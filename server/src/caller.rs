//! Who asks for something.

/// Ordered from the least trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caller {
    Agent,
    /// An agent with the agent token.
    TokenHolder,
    Person,
}
