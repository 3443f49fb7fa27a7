//! The buildings table, as a spreadsheet saves it.

mod number;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use self::number::{decimal_mark, number};
use crate::Error;
use crate::build::town::table::{FINE, Row, UNIT};
use crate::build::{BuildingsTable, MAX_BUILDING_LENGTH, MAX_BUILDINGS, MAX_STOREYS, MAX_TOWN_AREA};
use crate::names::{self, quoted};
use crate::space::{MAX_ACROSS, MAX_HEIGHT, height_from_metres};

/// The columns that a table must have. The first nine hold numbers.
const COLUMNS: [&str; 11] =
    ["x", "y", "floor_z", "length", "width", "bearing_deg", "storeys", "door_dx", "door_dy", "wall", "roof"];
const NUMBERS: usize = 9;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// How far down the header is looked for, in rows that are not empty.
const HEADER_WITHIN: usize = 100;

/// The cells of a row that is not empty, and its line.
type Record = (usize, Vec<String>);

impl BuildingsTable {
    /// Reads a CSV file in any encoding that [`files::text`](crate::files::text) takes. `name` is for messages.
    ///
    /// Cells may be parted by commas, semicolons, tabs or bars, and numbers may have either decimal mark. Columns
    /// come in any order and letter case. Other columns, empty rows, titles and notes are passed over.
    ///
    /// Fails with the row and the cause for anything else, past the limits, and without the `csv` feature.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut table =
            Self { name: name.chars().filter(|letter| !letter.is_control()).collect(), rows: Vec::new() };
        table.rows = table.parse(bytes)?;
        Ok(table)
    }

    fn parse(&self, bytes: &[u8]) -> Result<Vec<Row>, Error> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(self.error(0, Error::format("this is a workbook: save the sheet as CSV")));
        }
        let text = crate::files::text(bytes).map_err(|cause| self.error(0, cause))?;
        let (delimiter, header) = self.find_header(&text)?;
        let columns = columns(&header.1).map_err(|cause| self.error(header.0, cause))?;
        let mut records = Vec::new();
        for record in split(&text, delimiter)? {
            let (line, cells) = record.map_err(|(line, cause)| self.error(line, cause))?;
            let is_units = records.is_empty() && cells.iter().all(|cell| is_unit(cell));
            if line <= header.0 || is_units || is_note(&cells) || known(&cells) == COLUMNS.len() {
                continue;
            }
            if cells.iter().skip(header.1.len()).any(|cell| !cell.is_empty()) {
                return Err(self.error(
                    line,
                    Error::format(format_args!(
                        "it has {} cells and the header {}: put a cell that holds {} in quotes",
                        cells.len(),
                        header.1.len(),
                        quoted(delimiter.encode_utf8(&mut [0; 4]))
                    )),
                ));
            }
            if records.len() == MAX_BUILDINGS {
                return Err(
                    self.error(line, Error::limit(format_args!("the limit is {MAX_BUILDINGS} buildings")))
                );
            }
            records.push((line, columns.map(|column| cells.get(column).cloned().unwrap_or_default())));
        }

        let shows = |mark| {
            records
                .iter()
                .flat_map(|(_, cells)| &cells[..NUMBERS])
                .any(|cell| decimal_mark(cell) == Some(mark))
        };
        let usual = match (shows('.'), shows(',')) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => (delimiter == ',').then_some('.'),
        };
        let mut area = 0;
        let read = |(line, cells): &(usize, [String; 11])| {
            let row = row(*line, cells, usual).map_err(|cause| self.error(*line, cause))?;
            area += row.length * row.width / (FINE * FINE) * row.storeys as i64;
            if area > MAX_TOWN_AREA.into() {
                let cause =
                    Error::limit(format_args!("the floors so far are past the limit of {MAX_TOWN_AREA} m²"));
                return Err(self.error(*line, cause));
            }
            Ok(row)
        };
        records.iter().map(read).collect()
    }

    /// The delimiter and the first row that together name the most columns.
    fn find_header(&self, text: &str) -> Result<(char, Record), Error> {
        let (mut best, mut most) = (None, 2);
        for delimiter in DELIMITERS {
            for record in split(text, delimiter)?.take(HEADER_WITHIN).flatten() {
                if known(&record.1) > most {
                    (most, best) = (known(&record.1), Some((delimiter, record)));
                }
            }
        }
        let cause = || Error::format(format_args!("no row names the columns {}", COLUMNS.join(", ")));
        best.ok_or_else(|| self.error(0, cause()))
    }
}

/// The column that a heading names, whatever its letter case, its spaces and a unit in brackets.
fn column(heading: &str) -> Option<usize> {
    let letters = |name: &str| -> String {
        name.chars().take(64).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let (name, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    let name = match letters(name).as_str() {
        "stories" => "storeys".into(),
        "bearing" => "bearingdeg".into(),
        name => String::from(name),
    };

    COLUMNS
        .iter()
        .position(|known| known.bytes().filter(|&byte| byte != b'_').eq(name.bytes()))
        .filter(|_| is_unit(unit))
}

/// Whether a text names one of the table's own units, or none.
fn is_unit(text: &str) -> bool {
    let word = text.trim_matches(|letter: char| !letter.is_alphanumeric());
    ["", "m", "metres", "meters", "deg", "degrees"].iter().any(|unit| word.eq_ignore_ascii_case(unit))
}

/// How many cells name a column.
fn known(cells: &[String]) -> usize {
    cells.iter().filter_map(|cell| column(cell)).count()
}

/// Where each of [`COLUMNS`] is.
fn columns(header: &[String]) -> Result<[usize; 11], Error> {
    let mut places = [0; 11];
    for (wanted, name) in COLUMNS.into_iter().enumerate() {
        let mut found = (0..header.len()).filter(|&place| column(&header[place]) == Some(wanted));
        places[wanted] = match (found.next(), found.next()) {
            (Some(place), None) => place,
            (Some(_), Some(_)) => {
                return Err(Error::format(format_args!("the column `{name}` is given twice")));
            }
            (None, _) => {
                let others = header
                    .iter()
                    .map(String::as_str)
                    .filter(|cell| cell.len() < 64 && column(cell).is_none());
                let hint = names::likely(name, others).map(|near| format!(": is {} meant?", quoted(near)));
                return Err(Error::format(format_args!(
                    "the column `{name}` is missing{}",
                    hint.unwrap_or_default()
                )));
            }
        };
    }
    Ok(places)
}

/// Whether a row is a comment, or words in a single cell.
fn is_note(cells: &[String]) -> bool {
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    match (filled.next(), filled.next()) {
        // A spreadsheet's errors, such as #REF!, start like comments.
        (Some(first), _)
            if first.starts_with('#') && !first.ends_with(['!', '?', '#']) && first != "#N/A" =>
        {
            *first == cells[0] && !first[1..].starts_with(|letter: char| letter.is_ascii_digit())
        }
        // A whole row in one cell is a building with the wrong delimiter.
        (Some(only), None) => {
            only.starts_with(|letter: char| letter.is_alphabetic() || letter == '`')
                && only.matches(DELIMITERS).count() < NUMBERS
        }
        _ => false,
    }
}

fn row(line: usize, cells: &[String; 11], mark: Option<char>) -> Result<Row, Error> {
    let text = |column: usize| match cells[column].as_str() {
        "" => Err(Error::format(format_args!("`{}` is empty", COLUMNS[column]))),
        text => Ok(text),
    };
    let within = |column: usize, least: f64, most: f64| {
        let name = COLUMNS[column];
        let value =
            number(text(column)?, mark).map_err(|cause| Error::format(format_args!("`{name}`: {cause}")))?;
        if !(least..=most).contains(&value) {
            return Err(Error::format(format_args!(
                "`{name}` is {value:?}, and must be from {least} to {most}"
            )));
        }
        Ok(value)
    };
    let signed = |column, reach: i32| within(column, -f64::from(reach), reach.into());
    let optional =
        |column: usize, reach| (!cells[column].is_empty()).then(|| signed(column, reach)).transpose();
    let scaled = |value: f64, units: i64| libm::round(value * units as f64) as i64;
    let size = |column| within(column, 0.01, MAX_BUILDING_LENGTH.into()).map(|metres| scaled(metres, FINE));

    let centre = (scaled(signed(0, MAX_ACROSS)?, FINE), scaled(signed(1, MAX_ACROSS)?, FINE));
    let floor = optional(2, MAX_HEIGHT)?.map(height_from_metres).transpose()?;
    let (length, width) = (size(3)?, size(4)?);
    let (sin, cos) = libm::sincos(libm::fmod(signed(5, 1_000_000)?, 360.0).to_radians());
    let storeys = within(6, 1.0, MAX_STOREYS as f64)?;
    if storeys != libm::floor(storeys) {
        return Err(Error::format(format_args!("`storeys` is {storeys}, and must be a whole number")));
    }
    let (x, y) = (optional(7, MAX_ACROSS)?.unwrap_or(0.0), optional(8, MAX_ACROSS)?.unwrap_or(0.0));
    let (x, y) = match libm::hypot(x, y) {
        0.0 => (sin, -cos),
        length => (x / length, y / length),
    };
    Ok(Row {
        number: line,
        centre,
        floor,
        length,
        width,
        bearing: (scaled(cos, UNIT), scaled(sin, UNIT)),
        storeys: storeys as usize,
        door: (scaled(x, UNIT), scaled(y, UNIT)),
        wall: text(9)?.into(),
        roof: text(10)?.into(),
    })
}

/// The rows that are not empty, with their cells trimmed.
#[cfg(feature = "csv")]
fn split(text: &str, delimiter: char) -> Result<impl Iterator<Item = Result<Record, (usize, Error)>>, Error> {
    /// As many as a spreadsheet has.
    const MAX_CELLS: usize = 16_384;
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter as u8).from_reader(text.as_bytes());
    let record = move |record: csv::StringRecord| {
        // The reader's place is before the empty lines that it passed over.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let rest = text.get(byte..).unwrap_or_default();
        let line = line + rest.bytes().take_while(|&byte| byte == b'\n').count();
        let last = record.iter().next_back().unwrap_or_default();
        if last.contains('\n')
            && rest.ends_with(last.rsplit('"').next().unwrap_or_default())
            && !last.ends_with('"')
        {
            return Err((line, Error::format("a quote is opened and never closed")));
        } else if record.len() > MAX_CELLS {
            return Err((line, Error::limit(format_args!("the limit is {MAX_CELLS} cells a row"))));
        }
        // After a space the reader takes quotes as text.
        Ok((line, record.iter().map(|cell| cell.trim().trim_matches('"').trim().into()).collect()))
    };
    // Text has no bad UTF-8 and rows may be of any length, so the reader finds no fault.
    Ok(reader.into_records().flatten().filter(|record| !record.as_slice().trim().is_empty()).map(record))
}

#[cfg(not(feature = "csv"))]
fn split(_: &str, _: char) -> Result<core::iter::Empty<Result<Record, (usize, Error)>>, Error> {
    Err(Error::format("the CSV reader is not built in: it needs the `csv` feature"))
}
