//! A report as one HTML page that needs no other file.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use vkprim_suite::bench::{Report, Row, operation};

use super::{plot, table};

const STYLE: &str = "body{font:15px sans-serif;margin:2em;color:#222;background:#fff}\
    table{border-collapse:collapse}td,th{padding:2px 10px;text-align:right;border-bottom:1px solid #ddd}\
    :is(td,th):is(:first-child,:last-child){text-align:left}";

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let (device, profile) = (escape(&table::device(report)), escape(&report.profile));
    writeln!(
        out,
        "<!doctype html><html lang=en><meta charset=utf-8><title>vkprim on {device}</title>\
         <style>{STYLE}</style><h1>vkprim {}</h1><p>{device}<pre>profile: {profile}</pre>\
         <p>Median GPU times on a warm device. The result of every row was verified.",
        escape(&report.vkprim)
    )?;
    for (title, lines) in table::summary(report) {
        writeln!(out, "<h2>{title}</h2><pre>{}</pre>", escape(&lines))?;
    }
    if !report.not_reached.is_empty() {
        let steps = escape(&report.not_reached.join("\n"));
        writeln!(out, "<details><summary>Each of them</summary><pre>{steps}</pre></details>")?;
    }
    write_traffic(out, report)?;
    for rows in report.rows.chunk_by(|a, b| operation(&a.series) == operation(&b.series)) {
        writeln!(out, "<h2>{}</h2>", escape(operation(&rows[0].series)))?;
        write_plots(out, report, rows)?;
        write_table(out, report, rows)?;
    }
    Ok(())
}

/// The longest row of each series. Unlike times, these figures hardly depend on the device.
fn write_traffic(out: &mut dyn Write, report: &Report) -> Result<()> {
    let longest = report.rows.chunk_by(|a, b| a.series == b.series).filter_map(<[Row]>::last);
    let words = |row: &Row| (row.name(), row.data_bytes as f64 / 4.0 / row.items as f64);
    let bars: Vec<_> = longest.filter(|row| row.data_bytes > 0).map(words).collect();
    let title = "Words of 32 bits moved per item (counted, not timed)";
    Ok(writeln!(out, "{}", plot::bars(title, &bars)?)?)
}

fn write_plots(out: &mut dyn Write, report: &Report, rows: &[Row]) -> Result<()> {
    let line = |rows: &[Row]| -> plot::Line {
        (
            rows[0].series.clone(),
            rows.iter().map(|row| (row.items as f64, row.millions_per_second())).collect(),
        )
    };
    let grows = |rows: &&[Row]| rows[0].items < rows[rows.len() - 1].items / 2;
    let lines: Vec<_> =
        rows.chunk_by(|a, b| a.series == b.series).filter(grows).map(line).collect();
    if !lines.is_empty() {
        writeln!(out, "{}", plot::lines("Millions of items per second, by size", &lines)?)?;
    }
    let mut bars = |title: &str, value: &dyn Fn(&Row) -> Option<f64>| {
        let bars: Vec<_> = rows.iter().filter_map(|row| Some((row.name(), value(row)?))).collect();
        anyhow::Ok(writeln!(out, "{}", plot::bars(title, &bars)?)?)
    };
    bars("Fraction of the device's copy bandwidth", &|row| report.copy_fraction(row))?;
    for peer in rows.iter().flat_map(Row::ratios).map(|ratio| ratio.0).collect::<BTreeSet<_>>() {
        let ratio = |row: &Row| row.ratios().find(|ratio| ratio.0 == peer).map(|ratio| ratio.1);
        bars(&format!("Times as fast as {peer}"), &ratio)?;
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, report: &Report, rows: &[Row]) -> Result<()> {
    writeln!(out, "<table><tr><th><th>{}<th>speed beside", table::COLUMNS.join("<th>"))?;
    for row in rows {
        let [name, peers, kernels] =
            [row.name(), table::peers(row), table::kernels(row)].map(|text| escape(&text));
        let cells = table::cells(report, row).join("<td>");
        writeln!(out, "<tr><td>{name}<td>{cells}<td>{peers}<div><small>{kernels}</small></div>")?;
    }
    Ok(writeln!(out, "</table>")?)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
