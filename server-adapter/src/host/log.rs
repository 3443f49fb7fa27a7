//! A host's notices, as metrics and as lines of the log.

use std::collections::BTreeMap;

use metrics::counter;
use wallwalk_core::Refusal;
use wallwalk_core::sync::Farewell;
use wallwalk_core::sync::host::HostNotice;

/// Refusals are summed up once in this many milliseconds, so that no client can fill the log.
const SUM_UP_EVERY: u64 = 10_000;

#[derive(Debug, Default)]
pub(super) struct Log {
    /// How often each player was refused, by the reason.
    refusals: BTreeMap<u64, BTreeMap<&'static str, u32>>,
    /// How many connections ended before they had a seat, by the reason.
    turned_away: BTreeMap<&'static str, u32>,
    confirmed: u64,
    summed_up_at: u64,
}

impl Log {
    pub(super) fn note(&mut self, notice: HostNotice) {
        match notice {
            HostNotice::Joined { player, .. } => tracing::info!(player, "joined"),
            HostNotice::Closed { player, why, detail, .. } => {
                if why != Farewell::Lost {
                    counter!("wallwalk_closed_total", "why" => why.name()).increment(1);
                }
                match player {
                    Some(player) => {
                        self.refusals.remove(&player).inspect(|counts| log_refusals(player, counts));
                        tracing::info!(player, why = %why.name(), detail, "left");
                    }
                    None => *self.turned_away.entry(why.name()).or_default() += 1,
                }
            }
            HostNotice::Answered { refused: None, .. } => self.confirmed += 1,
            HostNotice::Answered { player, refused: Some(why), .. } => {
                counter!("wallwalk_requests_total", "verdict" => Refusal::name(why)).increment(1);
                *self.refusals.entry(player).or_default().entry(why.name()).or_default() += 1;
            }
            HostNotice::Gap { .. } => counter!("wallwalk_gaps_total").increment(1),
            _ => {}
        }
    }

    /// Call it once a tick.
    pub(super) fn sum_up(&mut self, now: u64) {
        if self.confirmed > 0 {
            counter!("wallwalk_requests_total", "verdict" => "ok")
                .increment(std::mem::take(&mut self.confirmed));
        }
        if now - self.summed_up_at >= SUM_UP_EVERY {
            self.summed_up_at = now;
            std::mem::take(&mut self.refusals)
                .iter()
                .for_each(|(&player, counts)| log_refusals(player, counts));
            if !self.turned_away.is_empty() {
                tracing::info!("turned away {}", listed(&std::mem::take(&mut self.turned_away)));
            }
        }
    }
}

fn log_refusals(player: u64, counts: &BTreeMap<&str, u32>) {
    tracing::info!(player, "refused {}", listed(counts));
}

fn listed(counts: &BTreeMap<&str, u32>) -> String {
    counts.iter().map(|(why, count)| format!("{count} as {why}")).collect::<Vec<_>>().join(", ")
}
