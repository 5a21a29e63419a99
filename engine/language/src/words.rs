//! Comparing texts with constant words.

use bxp_values::number::DecimalMark;
use bxp_values::short_text::same;

use crate::node::Test;
use crate::{CHUNK, Chunk, Each, Failures, Node, Selection};

/// The node's text, if it is constant and no number: a value is then equal to it only as text.
pub fn word(node: &Node, mark: DecimalMark) -> Option<&str> {
    node.as_constant().filter(|value| value.to_number(mark).is_err())?.as_text()
}

/// Whether the subject's text is one of the words.
pub struct OneOf {
    pub subject: Node,
    pub words: Vec<String>,
}

impl Test for OneOf {
    fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
        let mut texts = [""; CHUNK];
        let failures = self.subject.evaluate(chunk, wanted, &mut texts);
        let wanted = wanted - failures.records;
        let mut open = wanted;
        for word in &self.words {
            open -= equal_to(word, &texts, open);
        }
        if chunk.matches_any_space {
            let is_a_word = |text: &str| self.words.iter().any(|word| word == text);
            let unusual = open.filter(|place| chunk.may_respace(texts[place]));
            open -= unusual.filter(|place| chunk.finds_in(texts[place], is_a_word));
        }
        (wanted - open, failures)
    }
}

/// Those of the wanted records whose text is the word.
pub fn equal_to(word: &str, texts: &Each<&str>, wanted: Selection) -> Selection {
    // Few are as long, and those mostly are the word, so neither loop has a branch that is hard to predict.
    wanted.filter(|place| texts[place].len() == word.len()).filter(|place| same(texts[place], word))
}
