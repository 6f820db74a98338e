//! A verdict as a line on the terminal.

use crate::cli::style::TextStyle;
use crate::marking::Verdict;
use crate::report::{Look, visible};

impl Verdict {
    pub fn line(self, title: &str, look: Look) -> String {
        let (word, style, remark) = match self {
            Self::Passed => ("passed", TextStyle::Green, ""),
            Self::Partial => ("partly", TextStyle::Yellow, ""),
            Self::Failed => ("FAILED", TextStyle::Red, ""),
            Self::ToDo => ("to do ", TextStyle::Yellow, ""),
            Self::Unchecked => ("hidden", TextStyle::Yellow, " (its checks are not in this file)"),
        };
        format!("{}  {}{remark}", style.on(word, look), visible(title).replace('\n', " "))
    }
}
