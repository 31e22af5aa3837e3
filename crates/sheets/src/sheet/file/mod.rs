//! Turning a file into rows of cells, as its owner sees them. It knows nothing of students.

mod delimited;
mod formula;
mod grid;
mod number_format;
mod ods;
mod unpacked;
mod workbook;
mod xls;
mod xlsx;

pub use workbook::THREAD as WORKBOOK_THREAD;

use calamine::Sheet as Tab;
use support::diagnostic::Diagnostic;
use support::files;

use super::Sheet;
use super::row::Row;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The name of a tab, or an empty one, and the rows that have anything in them.
type Table = (String, Vec<Row>);

/// Reads at least one table: the tab that the options choose, or else each that has a header. The
/// kind of file is told from its bytes, since exports are often misnamed.
pub(super) fn tables(bytes: &[u8], sheet: &mut Sheet) -> Result<Vec<Table>> {
    if workbook::is_workbook(bytes) {
        return workbook::tables(bytes, sheet);
    }
    let rows = delimited::rows(&files::decode(bytes), sheet)?;
    Ok(vec![(String::new(), rows)])
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("this workbook cannot be read: {cause}"))
        .note("if it opens in a spreadsheet, save it again as xlsx, with no password")
}

/// A kind of workbook.
trait Workbook {
    fn tabs(&self) -> &[Tab];

    /// The rows of the tab at this position among [`Self::tabs`].
    fn rows(&mut self, tab: usize) -> Result<Vec<Row>>;
}
