//! An engine whose cells have colours.

use lifeloom_core::{Colour, Engine, EngineError, Point, Universe, Watcher};
use lifeloom_engines::Settings;

use crate::{Colours, Edit};

/// A moment of a [`Painted`] engine, as a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Painting {
    /// The cells.
    pub universe: Universe,
    /// One for each live cell, unless there are too many. The order is by squares of 32 × 32 from (0, 0): column
    /// by column of those, and within each in reading order.
    pub colours: Option<Vec<Colour>>,
}

impl Painting {
    /// A universe in one colour, if it is small enough to have any.
    pub fn plain(universe: Universe, colour: Colour) -> Self {
        let layer = Colours::suit(&universe.law().rule)
            .then(|| Colours::of(universe.pattern(), std::iter::repeat(colour)));
        let colours = layer.flatten().map(|layer| layer.list());
        Self { universe, colours }
    }
}

/// An engine with a layer of [`Colours`]. A drawn cell has its player's colour, and a newborn the mean of its
/// live neighbours'. Past the layer's limits, or under a rule that they do not suit, the colours are dropped, until the board is cleared.
pub struct Painted {
    engine: Box<dyn Engine>,
    settings: Settings,
    colours: Option<Colours>,
}

impl Painted {
    /// Starts from a painting.
    pub fn new(painting: &Painting, settings: &Settings) -> Result<Self, EngineError> {
        let Painting { universe, colours } = painting;
        Ok(Self {
            engine: settings.start(universe)?,
            settings: settings.clone(),
            colours: colours.as_ref().and_then(|list| Colours::of(universe.pattern(), list.iter().copied())),
        })
    }

    /// The present generation, to look at.
    pub fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    /// The colours, unless they have been dropped.
    pub fn colours(&self) -> Option<&Colours> {
        self.colours.as_ref()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        self.engine.bytes() + self.colours.as_ref().map_or(0, Colours::bytes)
    }

    /// Moves on by one generation.
    pub fn step(&mut self) -> Result<(), EngineError> {
        self.engine.advance(1)?;
        self.colours.take_if(|colours| colours.follow(self.engine.as_ref()).is_none());
        Ok(())
    }

    /// Moves on by several generations at once, which drops the colours, unless `watcher` cancels.
    pub fn leap(&mut self, generations: u64, watcher: &mut Watcher) -> Result<(), EngineError> {
        if generations == 1 {
            return self.step();
        }
        self.colours = None;
        self.engine.advance_watched(&generations.into(), watcher)
    }

    /// Makes a change, in which any new cells have this colour.
    pub fn edit(&mut self, edit: &Edit, colour: Colour) -> Result<(), EngineError> {
        edit.apply(&mut self.engine, &self.settings)?;
        match edit {
            Edit::Cells { at, shape, state } => {
                let recolour = |colours: &mut Colours| {
                    let (dx, dy) = at.offset_from(&Point::default())?;
                    if *state != 0 {
                        return colours.paint(&shape.shifted(dx, dy), colour);
                    }
                    colours.erase(&shape.shifted(dx, dy));
                    Some(())
                };
                self.colours.take_if(|colours| recolour(colours).is_none());
            }
            Edit::Clear => self.colours = Some(Colours::default()),
            Edit::Law(_) => {}
        }
        self.colours.take_if(|_| !Colours::suit(&self.engine.law().rule));
        Ok(())
    }

    /// The present generation as a value.
    pub fn snapshot(&self) -> Painting {
        Painting { universe: self.engine.snapshot(), colours: self.colours.as_ref().map(Colours::list) }
    }
}
