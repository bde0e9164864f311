"""The survey of an Excel 97-2003 workbook, which always stores the results of its formulas."""

from io import StringIO

from tieout.evidence.sheets.surveys.survey import Shown, Survey, shown_by

_LAST_BUILT_IN = 163


def survey(data: bytes, name: str) -> Survey:
    import xlrd

    found = Survey(name)
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=StringIO(),
        )
        styles = []
        for style in book.xf_list:
            code = book.format_map[style.format_key].format_str or ""
            shown = shown_by(code, style.alignment.indent_level)
            # A built-in format's currency is the reader's own.
            styles.append(shown if style.format_key > _LAST_BUILT_IN else shown._replace(sign=None))
        for index in range(book.nsheets):
            sheet = book.sheet_by_index(index)
            found.begin(sheet.name)
            for row, cells in enumerate(sheet.get_rows(), 1):
                for column, cell in enumerate(cells, 1):
                    if cell.ctype == xlrd.XL_CELL_ERROR:
                        error = xlrd.error_text_from_code.get(cell.value, "#ERROR!")
                        found.count(row, column, Shown(error=error))
                    elif cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                        found.count(row, column, styles[cell.xf_index], len(str(cell.value)))
            book.unload_sheet(index)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(str(error)) from error
    return found
