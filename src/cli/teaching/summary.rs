//! How the class did, for the teacher alone: it may show the values of hidden checks.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::points::Points;
use super::results::{Question, Results, Score};
use crate::marking::{Verdict, Wrong};
use crate::math::sorting::StableSort;
use crate::render::pieces::clipped;
use crate::report::listed;
use crate::report::one_line;

const MOST_WRONG_VALUES: usize = 3;
const LONGEST_LINE: usize = 160;

/// It is empty for one file alone.
pub fn summary(results: &Results) -> String {
    let marked: Vec<_> = results.entries.iter().filter_map(|it| it.work.as_ref().ok()).collect();
    let mut text = String::new();
    if marked.len() > 1 {
        let total: Points = marked.iter().map(|scores| results.total(scores)).sum();
        let mean = total.share(1, marked.len());
        text += &format!(
            "\n{} marked, with a mean of {mean} out of {}.\n",
            marked.len(),
            results.out_of()
        );
        for (number, question) in results.questions.iter().enumerate() {
            let scores: Vec<_> = marked.iter().map(|scores| &scores[number]).collect();
            text += &format!("\n{}\n{}", pass_rate(question, &scores), commonest_wrong(&scores));
        }
    }
    text
}

/// It is empty if all have handed in.
pub fn missing(results: &Results) -> String {
    let missing = results.entries.iter().filter(|entry| entry.file.is_none());
    let missing: Vec<_> = missing.map(|entry| results.title(entry)).collect();
    if missing.is_empty() {
        return String::new();
    }
    format!("\nNothing was handed in by:\n  {}\n", missing.join("\n  "))
}

fn pass_rate(question: &Question, scores: &[&Score]) -> String {
    let count = |verdict| scores.iter().filter(|score| score.verdict == verdict).count();
    let passed = count(Verdict::Passed);
    let all = scores.len();
    let mut percent = (200 * passed + all) / (2 * all);
    if 0 < passed && passed < all {
        percent = percent.clamp(1, 99);
    }
    let mut parts = vec![format!("{passed} of {all} passed ({percent}%)")];
    for (verdict, words) in [(Verdict::Partial, "passed in part"), (Verdict::ToDo, "did not try")] {
        if count(verdict) > 0 {
            parts.push(format!("{} {words}", count(verdict)));
        }
    }
    format!("{}: {}", one_line(&question.title), listed(parts, "and"))
}

fn commonest_wrong(scores: &[&Score]) -> String {
    let mut groups = IndexMap::<&str, Vec<&Wrong>>::new();
    for wrong in scores.iter().flat_map(|score| &score.wrong) {
        groups.entry(&wrong.found).or_default().push(wrong);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.stable_sort_by_key(|group| Reverse(group.len()));
    let (commonest, others) = groups.split_at(groups.len().min(MOST_WRONG_VALUES));
    let mut text = String::new();
    for group in commonest {
        let Wrong { found, against } = group[0];
        let line = match against {
            Some(other) if group.iter().all(|it| it.against == *against) => {
                format!("{found}, against {other}")
            }
            _ => found.clone(),
        };
        text += &format!("{:5}  {}\n", group.len(), clipped(&one_line(&line), LONGEST_LINE));
    }
    if !others.is_empty() {
        text += &format!("{:5}  other mistakes\n", others.iter().map(Vec::len).sum::<usize>());
    }
    text
}
