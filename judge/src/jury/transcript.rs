//! Keeps the last lines of an interaction.

use std::collections::VecDeque;

use crate::model::{Transcript, TranscriptLine};
use crate::text::lossy;

const MAX_LINES: usize = 12;
const MAX_WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Default)]
pub struct RecentLines {
    lines: VecDeque<SpokenLine>,
    has_earlier: bool,
}

struct SpokenLine {
    speaker: Speaker,
    /// At most one byte more than is shown.
    start: Vec<u8>,
    is_ended: bool,
}

impl RecentLines {
    pub fn add(&mut self, speaker: Speaker, said: &[u8]) {
        for piece in said.split_inclusive(|&byte| byte == b'\n') {
            let mut line = self.take_open_line(speaker);
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            line.is_ended = text.len() < piece.len();
            line.start
                .extend(text.iter().take(MAX_WIDTH + 1 - line.start.len()));
            self.lines.push_back(line);
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
                self.has_earlier = true;
            }
        }
    }

    /// The line that `speaker` is in the middle of, or else a new one.
    fn take_open_line(&mut self, speaker: Speaker) -> SpokenLine {
        let is_open = self
            .lines
            .back()
            .is_some_and(|line| line.speaker == speaker && !line.is_ended);
        let open = if is_open { self.lines.pop_back() } else { None };
        open.unwrap_or(SpokenLine {
            speaker,
            start: Vec::new(),
            is_ended: false,
        })
    }

    pub fn last_speaker(&self) -> Option<Speaker> {
        Some(self.lines.back()?.speaker)
    }

    pub fn transcript(&self) -> Transcript {
        Transcript {
            lines: self.lines.iter().map(SpokenLine::shown).collect(),
            has_earlier: self.has_earlier,
        }
    }
}

impl SpokenLine {
    fn shown(&self) -> TranscriptLine {
        let mut text = lossy(self.start[..self.start.len().min(MAX_WIDTH)].trim_ascii_end());
        if self.start.len() > MAX_WIDTH {
            text.push('…');
        }
        match self.speaker {
            Speaker::Solution => TranscriptLine::Solution(text),
            Speaker::Interactor => TranscriptLine::Interactor(text),
        }
    }
}
