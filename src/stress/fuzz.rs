//! The fuzz targets. Each changes samples at random, a word or a character at a time, and keeps
//! some of the results as further samples. They are not run by default; `tests/README.md` says how.

use std::time::{Duration, Instant, SystemTime};

use super::Trials;
use crate::builtins::manual;
use crate::interp::{Mode, Session};
use crate::math::random::Random;
use crate::render::terminal::show;
use crate::report::{Look, Origin, Result};
use crate::value::Value;

const ODD: &str = "0 1 -1 2^63 9223372036854775807 10^30 1e308 0.5 inf [] {} () \"\" \"{ \"\"\" \\ \n \r \t \0 \u{a0} \
    \u{feff} é \u{301} 𝕏 “ − # ## . .. , ; : / ( ) [ ] { } => -- -> = ??? ~ ? none fn let board graph hidden answer";
const LONGEST: usize = 1500;
const MOST_SAMPLES: usize = 20_000;

fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let (word, mark) = piece
            .split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_').len());
        words.extend([word, mark].into_iter().filter(|part| !part.is_empty()));
    }
    words
}

fn mutated(samples: &[String], random: &mut Random) -> String {
    let odd: Vec<_> = ODD.split(' ').chain([" "]).collect();
    let [own, other] = [(); 2].map(|()| &samples[random.below(samples.len())]);
    let letters = |text| str::split_inclusive(text, |_| true).collect();
    let [mut own, other]: [Vec<&str>; 2] = [own, other]
        .map(|text| text.as_str())
        .map(if random.below(5) == 0 { letters } else { words });
    for _ in 0..=random.below(3) {
        let (at, from) = (random.below(own.len() + 1), random.below(other.len() + 1));
        let (end, to) =
            (own.len().min(at + random.below(3)), other.len().min(from + 1 + random.below(8)));
        // A word for a word of its own sort keeps most scripts well formed.
        let sort = |word: &str| {
            word.chars()
                .next()
                .map(|c| (c.is_ascii_digit(), c.is_alphabetic(), "+-*/%^<>|&".contains(c)))
        };
        let alike = own
            .get(at)
            .and_then(|word| other[from..].iter().find(|it| sort(it) == sort(word)))
            .copied();
        let number = (at..own.len()).find(|&at| own[at].starts_with(|c: char| c.is_ascii_digit()));
        match (random.below(8), alike, number) {
            (0..3, Some(word), _) => own[at] = word,
            (3..5, _, Some(number)) => own[number] = odd[random.below(13)],
            (5, ..) => _ = own.splice(at..end, other[from..to].iter().copied()),
            (6, ..) => _ = own.drain(at..end),
            _ => _ = own.splice(at..end, [odd[random.below(odd.len())]]),
        }
    }
    own.concat()
}

fn fuzz(mut samples: Vec<String>, target: impl Fn(&mut Session, &str) -> Result<()>) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
    let (mut trials, start, mut tried, mut accepted) = (Trials::new(), Instant::now(), 0u64, 0u64);
    let (mut random, given) =
        (Random::new(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64), samples.len());
    while start.elapsed() < Duration::from_secs(seconds) && trials.panics.len() < 50 {
        let pool = if random.below(2) == 0 { given } else { samples.len() };
        let (text, mut session) = (mutated(&samples[..pool], &mut random), trials.session());
        tried += 1;
        if trials.run(format!("{text:?}"), || target(&mut session, &text)).is_some()
            && text.len() < LONGEST
        {
            accepted += 1;
            samples.push(text);
        }
        if samples.len() > MOST_SAMPLES {
            samples.swap_remove(given + random.below(MOST_SAMPLES - given));
        }
    }
    eprintln!("{tried} inputs, of which {accepted} were accepted");
    trials.conclude();
}

/// The examples of the reference, and the paragraphs of every script and report case in the
/// project.
fn scripts() -> Vec<String> {
    let joined = |page: &manual::Page| {
        page.examples.iter().map(|example| format!("{}\n", example.code)).collect()
    };
    let mut samples: Vec<String> = manual::pages().iter().map(joined).collect();
    for folder in ["examples", "tests", "stdlib"]
        .map(|folder| format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")))
    {
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
            let cases = text
                .split("=== ")
                .filter_map(|case| Some(case.split_once('\n')?.1.split_once("\n---")?.0));
            let is_script = entry.path().extension().is_some_and(|extension| extension == "rec");
            let code: Vec<_> =
                text.lines().filter(|line| is_script && !line.starts_with('#')).collect();
            samples.extend(
                code.join("\n")
                    .split("\n\n")
                    .chain(code.iter().copied())
                    .chain(cases)
                    .map(str::to_owned),
            );
        }
    }
    samples.retain(|sample| (5..LONGEST).contains(&sample.len()));
    samples
}

/// What is read from `text` must also be written out and read back equal.
fn reader(samples: &[&str], code: &str) {
    let is_faithful = |session: &mut Session, text: &str| {
        session.define("text", text.into());
        let read = session.run(Origin::Typed, code, Mode::Entry)?.unwrap_or_default();
        let written = session.with_context(|_| Ok(crate::value::repr(&read)?))?;
        match session.run(Origin::Typed, &written, Mode::Entry) {
            Err(error) if !error.is_catchable() => return Err(error),
            again => {
                assert!(
                    again.is_ok_and(|again: Option<Value>| again == Some(read)),
                    "{written} does not read back"
                )
            }
        }
        Ok(())
    };
    fuzz(samples.iter().map(|&sample| sample.to_owned()).collect(), is_faithful);
}

#[test]
#[ignore = "runs for ten minutes"]
fn parser() {
    fuzz(scripts(), |session, text| session.run(Origin::Typed, text, Mode::CompileOnly).map(drop));
}

#[test]
#[ignore = "runs for ten minutes"]
fn interpreter() {
    fuzz(scripts(), |session, text| {
        let value = session.run(Origin::Typed, text, Mode::Entry)?.unwrap_or_default();
        session.with_context(|cx| show(cx, &value, Look::Colored)).map(drop)
    });
}

#[test]
#[ignore = "runs for ten minutes"]
fn board_text() {
    reader(
        &["#####\n#S..#\n# #E#\n#####", "\n53..7\n6..19\n\n", "o o\r\n.é.\r\n", "1"],
        "board(text, wall: \"#\")",
    );
}

#[test]
#[ignore = "runs for ten minutes"]
fn permutation_text() {
    reader(&["(1,2)(3,4)", "()", "( 1, 8, 11, 4)\n( 3,12)", "(1 2 3)(40 5)"], "perm(text)");
}

#[test]
#[ignore = "runs for ten minutes"]
fn graph6() {
    let large = format!("~?@?{}", "w".repeat(336));
    reader(&["C~", ">>graph6<<IheA@GUAo\n", "?", "DQc", "~~?????@", &large], "from_graph6(text)");
}
