//! A census for people and for other programs. Its codes and seeds have no character that any of these would obey.

use std::io::{self, Write};

use lifeloom::census::{Census, Finds, UNSETTLED};
use lifeloom::picture::{Layout, write_svg};
use lifeloom::{Law, Settings, Universe, apgcode, grouped};

use crate::report::write_rows;

type Writer = fn(&Census, &mut dyn Write) -> io::Result<()>;

pub const FORMATS: [(&str, Writer); 3] = [("json", json), ("csv", csv), ("html", html)];

const STYLE: &str = "body{font:15px system-ui,sans-serif;margin:2em auto;max-width:60em;padding:0 1em}\
    td,th{padding:.3em .8em;text-align:left;overflow-wrap:anywhere}tr{border-top:1px solid #ddd}\
    table{border-collapse:collapse}svg{width:5em;height:5em}td:nth-child(2){text-align:right;white-space:nowrap}";

fn name(census: &Census, apgcode: &str) -> &'static str {
    match apgcode {
        UNSETTLED => "a soup that did not settle",
        _ if apgcode.starts_with("yl") => "a soup that grows for ever",
        _ => census.name(apgcode).unwrap_or_default(),
    }
}

fn samples(census: &Census, finds: &Finds, most: usize) -> String {
    Vec::from_iter(finds.samples.iter().take(most).map(|sample| census.sample_name(sample))).join(" ")
}

pub fn json(census: &Census, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "{}", census.to_json())
}

pub fn table(census: &Census, output: &mut dyn Write) -> io::Result<()> {
    let (objects, seeds) = (census.objects(), Vec::from_iter(census.seeds()).join(" "));
    let heading = [
        ("rule", census.rule().into()),
        ("symmetry", census.symmetry().to_string()),
        ("seed", seeds),
        ("soups", grouped(census.soups())),
    ];
    write_rows(output, heading.map(|(label, text)| (label, Some(text))))?;
    writeln!(output, "\n{:>14}  {:26}  {:26}  first soup", "count", "name", "apgcode")?;
    for (apgcode, finds) in objects {
        let soups = samples(census, finds, if apgcode == UNSETTLED { usize::MAX } else { 1 });
        writeln!(
            output,
            "{:>14}  {:26}  {apgcode:26}  {soups}",
            grouped(finds.count),
            name(census, apgcode)
        )?;
    }
    writeln!(output, "\n{:>14}  long-lived soup", "settled by")?;
    census.long_lived().try_for_each(|(lifespan, soup)| {
        writeln!(output, "{:>14}  {}", grouped(lifespan), census.sample_name(soup))
    })
}

fn csv(census: &Census, output: &mut dyn Write) -> io::Result<()> {
    let row = |(apgcode, finds): (&str, &Finds)| {
        format!(
            "{apgcode},{},\"{}\",{}\n",
            finds.count,
            name(census, apgcode),
            samples(census, finds, usize::MAX)
        )
    };
    write!(output, "apgcode,count,name,samples\n{}", String::from_iter(census.objects().into_iter().map(row)))
}

fn html(census: &Census, output: &mut dyn Write) -> io::Result<()> {
    let mut output = io::BufWriter::new(output);
    let rule = census.rule().replace('&', "&amp;").replace('<', "&lt;");
    let title = format!("{} soups of {rule}, {}", grouped(census.soups()), census.symmetry());
    writeln!(
        output,
        "<!doctype html>\n<html lang=en><meta charset=utf-8><title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>"
    )?;
    writeln!(output, "<table><tr><th>picture<th>count<th>name<th>apgcode<th>first soups")?;
    for (code, finds) in census.objects() {
        write!(output, "<tr><td>")?;
        if let Ok(shape) = apgcode::decode(code) {
            let universe =
                Universe::new(shape.pattern(), Law::default(), 0u32.into()).map_err(io::Error::other)?;
            let layout = Layout::fitting(universe.pattern().bounds(), universe.law(), true);
            write_svg(
                &layout,
                &Settings::default().start(&universe).map_err(io::Error::other)?.render(&layout.viewport),
                &mut output,
            )?;
        }
        writeln!(
            output,
            "<td>{}<td>{}<td>{code}<td>{}",
            grouped(finds.count),
            name(census, code),
            samples(census, finds, 3)
        )?;
    }
    writeln!(output, "</table>\n<h2>Long-lived soups</h2>\n<table><tr><th>soup<th>settled by")?;
    for (lifespan, soup) in census.long_lived() {
        writeln!(output, "<tr><td>{}<td>{}", census.sample_name(soup), grouped(lifespan))?;
    }
    writeln!(output, "</table>")?;
    output.flush()
}
