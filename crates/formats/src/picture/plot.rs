//! Population over time.

use std::io::{self, BufWriter, Write};

use lifeloom_core::BigUint;
use num_traits::ToPrimitive;
use plotters::prelude::*;

use super::layout::{INK, PAPER};

/// The population at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
}

/// Writes the samples as a table.
pub fn write_plot_csv(samples: &[Sample], output: &mut dyn Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    writeln!(output, "generation,population")?;
    for Sample { generation, population } in samples {
        writeln!(output, "{generation},{population}")?;
    }
    output.flush()
}

/// Writes the samples as a line chart.
pub fn write_plot_svg(samples: &[Sample], output: &mut dyn Write) -> io::Result<()> {
    // Past 2^53, neighbouring generations would be the same float, so the axis counts from the first.
    let first = samples.first().map(|sample| &sample.generation).filter(|first| first.bits() > 40);
    let axis = if first.is_some() { "generations from the start" } else { "generation" };
    let float = |number: BigUint| number.to_f64().unwrap_or(f64::MAX).min(1e300);
    let point = |sample: &Sample| {
        (float(&sample.generation - first.unwrap_or(&BigUint::ZERO)), float(sample.population.clone()))
    };
    let mut svg = String::new();
    draw(&samples.iter().map(point).collect::<Vec<_>>(), axis, &mut svg).map_err(io::Error::other)?;
    output.write_all(svg.as_bytes())
}

fn draw(points: &[(f64, f64)], axis: &str, svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let colour = |[red, green, blue]: [u8; 3]| RGBColor(red, green, blue);
    let (from, to) =
        (points.first().map_or(0.0, |point| point.0), points.last().map_or(0.0, |point| point.0));
    let highest = points.iter().map(|point| point.1).fold(1.0, f64::max);
    let label = |value: &f64| match *value {
        value if value.fract() != 0.0 => String::new(),
        value if value < 1e9 => format!("{value}"),
        value => format!("{value:.2e}"),
    };

    let area = SVGBackend::with_string(svg, (800, 450)).into_drawing_area();
    area.fill(&colour(PAPER))?;
    let mut chart = ChartBuilder::on(&area)
        .margin(25)
        .x_label_area_size(45)
        .y_label_area_size(85)
        .build_cartesian_2d(from..to.max(from + 1.0), 0.0..highest * 1.05)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_desc(axis)
        .y_desc("population")
        .x_labels(8)
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .draw()?;
    chart.draw_series(LineSeries::new(points.iter().copied(), colour(INK)))?;
    area.present()
}
