//! One measured figure and its target. The benchmark crate compiles this file too.

use serde::{Deserialize, Serialize};

/// A row of `cargo xtask bench`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// What was measured.
    pub name: String,
    /// Our figure, in `unit`.
    pub ours: f64,
    /// The peer's figure, in `unit`.
    pub peer: Option<f64>,
    /// `peer` over `ours`: above 1, we are ahead.
    pub ratio: Option<f64>,
    /// With a peer, the least ratio. Without one, the bound on `ours`.
    pub target: Option<f64>,
    /// Whether the target holds. True where there is none.
    pub met: bool,
    /// What `ours` and `peer` count.
    pub unit: Unit,
}

/// What a figure counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Nanoseconds.
    Ns,
    /// Bytes.
    Bytes,
    /// Anything else.
    Count,
}

impl Figure {
    /// A time in nanoseconds.
    pub fn time(name: impl Into<String>, nanoseconds: f64) -> Self {
        Self::new(name.into(), nanoseconds, Unit::Ns)
    }

    /// A size.
    pub fn bytes(name: impl Into<String>, bytes: usize) -> Self {
        Self::new(name.into(), bytes as f64, Unit::Bytes)
    }

    /// A count, or another plain number.
    pub fn count(name: impl Into<String>, count: f64) -> Self {
        Self::new(name.into(), count, Unit::Count)
    }

    /// Requires ours to be at most `limit`, in the figure's unit.
    #[must_use]
    pub fn at_most(self, limit: f64) -> Self {
        Self { target: Some(limit), met: self.ours <= limit, ..self }
    }

    /// Shows a `peer`'s figure, with no target.
    #[must_use]
    pub fn beside(self, peer: f64) -> Self {
        Self { peer: Some(peer), ratio: Some(peer / self.ours), ..self }
    }

    /// Requires ours to be `times` better than the `peer`'s. "Within twice its time" is 0.5.
    #[must_use]
    pub fn against(self, peer: f64, times: f64) -> Self {
        Self { target: Some(times), met: peer / self.ours >= times, ..self.beside(peer) }
    }

    /// The name, ours, the peer, the ratio, the target and the verdict, for people to read.
    pub fn cells(&self) -> Vec<String> {
        let target = self.target.map(|target| match self.peer {
            Some(_) => format!("≥ {target}×"),
            None => format!("≤ {}", self.unit.show(target)),
        });
        vec![
            self.name.clone(),
            self.unit.show(self.ours),
            self.peer.map(|peer| self.unit.show(peer)).unwrap_or_default(),
            self.ratio.map(|ratio| format!("{ratio:.2}×")).unwrap_or_default(),
            target.unwrap_or_default(),
            self.target.map_or("", |_| if self.met { "met" } else { "MISSED" }).to_owned(),
        ]
    }

    fn new(name: String, ours: f64, unit: Unit) -> Self {
        Self { name, ours, peer: None, ratio: None, target: None, met: true, unit }
    }
}

impl Unit {
    fn show(self, mut value: f64) -> String {
        let names = match self {
            Self::Ns => ["ns", "µs", "ms", "s"],
            Self::Bytes => ["B", "KB", "MB", "GB"],
            Self::Count => return ((value * 100.0).round() / 100.0).to_string(),
        };
        let mut scale = 0;
        while value >= 1000.0 && scale + 1 < names.len() {
            value /= 1000.0;
            scale += 1;
        }
        let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
        format!("{value:.decimals$} {}", names[scale])
    }
}

#[cfg(test)]
mod tests {
    use super::Figure;

    #[test]
    fn a_target_is_met_only_on_its_right_side() {
        let step = || Figure::time("step", 1500.0);
        assert!(step().at_most(1500.0).met && !step().at_most(1499.0).met);
        assert!(step().against(4500.0, 3.0).met && !step().against(4499.0, 3.0).met);
        assert!(!Figure::time("step", f64::NAN).at_most(1.0).met);
        assert_eq!(
            step().against(3e4, 30.0).cells(),
            ["step", "1.50 µs", "30.0 µs", "20.00×", "≥ 30×", "MISSED"]
        );
    }
}
