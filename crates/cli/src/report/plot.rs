//! Plots as SVG.

use anyhow::Result;
use plotters::prelude::*;

const WIDTH: u32 = 760;
const COLORS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(130, 130, 130),
];

/// A name, and points of (items, value).
pub type Line = (String, Vec<(f64, f64)>);

/// Lines over the number of items, with both axes logarithmic. Values must be positive.
pub fn lines(title: &str, lines: &[Line]) -> Result<String> {
    let points = || lines.iter().flat_map(|line| &line.1);
    let range = |values: Vec<f64>| {
        values.iter().copied().fold(f64::MAX, f64::min)
            ..values.iter().copied().fold(f64::MIN, f64::max)
    };
    let (x, y) =
        (range(points().map(|p| p.0.log2()).collect()), range(points().map(|p| p.1).collect()));
    draw(360, |area| {
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 20))
            .margin(12)
            .x_label_area_size(30)
            .y_label_area_size(70)
            .build_cartesian_2d(
                x.start - 0.5..x.end + 0.5,
                (y.start / 1.5..y.end * 1.5).log_scale(),
            )?;
        let power =
            |log2: &f64| if log2.fract() == 0.0 { format!("2^{log2}") } else { String::new() };
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).label_style(("sans-serif", 15)).x_label_formatter(&power);
        mesh.y_label_formatter(&|value| format!("{}", *value as f32)).draw()?;
        for ((name, points), color) in lines.iter().zip(COLORS.into_iter().cycle()) {
            let style = color.filled().stroke_width(2);
            let series =
                LineSeries::new(points.iter().map(|p| (p.0.log2(), p.1)), style).point_size(3);
            let sample = move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style);
            chart.draw_series(series)?.label(name).legend(sample);
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerRight).background_style(WHITE.mix(0.85));
        Ok(legend.label_font(("sans-serif", 15)).draw()?)
    })
}

/// A labelled bar per value, with a mark at 1. Nothing if there are no values.
pub fn bars(title: &str, bars: &[(String, f64)]) -> Result<String> {
    if bars.is_empty() {
        return Ok(String::new());
    }
    let (most, count) = (bars.iter().map(|bar| bar.1).fold(1.0, f64::max), bars.len() as f64);
    draw(80 + 18 * bars.len() as u32, |area| {
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 20))
            .margin(12)
            .margin_left(290)
            .build_cartesian_2d(0.0..most * 1.1, count..0.0)?;
        for (index, (name, value)) in bars.iter().enumerate() {
            let (top, font) = (index as f64, ("sans-serif", 15));
            chart.draw_series([Rectangle::new(
                [(0.0, top + 0.1), (*value, top + 0.9)],
                COLORS[0].filled(),
            )])?;
            chart.draw_series([Text::new(
                format!("\u{a0}{value:.2}"),
                (*value, top + 0.15),
                font,
            )])?;
            area.draw(&Text::new(
                name.as_str(),
                (4, chart.backend_coord(&(0.0, top + 0.15)).1),
                font,
            ))?;
        }
        chart.draw_series([PathElement::new([(1.0, 0.0), (1.0, count)], COLORS[1])])?;
        Ok(())
    })
}

type Area<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;

fn draw(height: u32, content: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    area.fill(&WHITE)?;
    content(&area)?;
    area.present()?;
    drop(area);
    Ok(svg)
}
