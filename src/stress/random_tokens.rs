//! Short random strings of the words and marks that the diagnosis of syntax errors looks for.

use super::trials::Trials;
use crate::interp::Mode;
use crate::math::random::Random;
use crate::report::Origin;
use crate::syntax::tokens::RESERVED;

const MARKS: &str = "( ( ) ) [ ] { } } , , : ; = x x 1 in \n";
const RARER: &str = "def elif var mut assert print import del try lambda is None mod f board graph \
    memo 2x é \"a\" \"{ }\" \" \"\"\" ' ! ? . .. ... => -> -- ++ ** // | ^ - # − ??? \
    then do end to of x % repeat each If what raise global class > < \\ ² ½ √ “ ” $ 000 * / + @ \
    range append math sqrt AND \t \u{a0}";

#[test]
fn any_string_of_tokens_compiles_or_gets_a_report() {
    let count = std::env::var("SCRIPTS").map_or(30_000, |count| count.parse().unwrap());
    let marks: Vec<_> = MARKS.split(' ').collect();
    let words: Vec<_> = RARER.split(' ').chain(RESERVED).collect();
    let mut trials = Trials::new();
    let mut random = Random::new(1);
    for _ in 0..count {
        let mut text = String::new();
        for index in 0..2 + random.below(10) {
            // Many diagnoses go by the first word of a line, so it is mostly a word.
            let words_in_four = if index == 0 { 3 } else { 1 };
            let pool = if random.below(4) < words_in_four { &words } else { &marks };
            text += pool[random.below(pool.len())];
            text += ["", " "][random.below(2)];
        }
        let mut session = trials.session();
        trials.run(format!("{text:?}"), || session.run(Origin::Typed, &text, Mode::CompileOnly));
    }
    trials.conclude();
}
