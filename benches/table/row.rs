//! A row of the table: a name, and a way to fill its cell in each column.

use std::fmt;
use std::time::Duration;

use anyhow::Result;

use crate::fixture::Fixture;

type Measure = dyn Fn(&Fixture) -> Result<Cell>;

pub struct Row {
    pub name: String,
    measure: Box<Measure>,
}

impl Row {
    pub fn new<C: Into<Cell>>(name: impl Into<String>, measure: impl Fn(&Fixture) -> Result<C> + 'static) -> Self {
        Self { name: name.into(), measure: Box::new(move |fixture| measure(fixture).map(Into::into)) }
    }

    pub fn name_holds(&self, word: &str) -> bool {
        self.name.to_lowercase().contains(&word.to_lowercase())
    }

    pub fn measure(&self, fixture: &Fixture) -> Result<Cell> {
        let cell = (self.measure)(fixture)?;
        fixture.save_picture(&self.name)?;
        Ok(cell)
    }
}

pub enum Cell {
    /// A number and its unit.
    Figure(f64, &'static str),
    /// What this machine or build lacks.
    Skipped(&'static str),
}

impl From<Duration> for Cell {
    fn from(time: Duration) -> Self {
        Self::Figure(time.as_secs_f64() * 1e3, "ms")
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Figure(value, unit) => {
                let decimals = [100.0, 10.0, 1.0].into_iter().filter(|&limit| value < limit).count();
                write!(formatter, "{value:.decimals$} {unit}")
            }
            Self::Skipped(missing) => write!(formatter, "skipped: no {missing}"),
        }
    }
}
