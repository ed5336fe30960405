"""Small xlsx files, built part by part so that no library is tested against itself."""

import datetime
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def write_workbook(path, hidden=(), merged=(), **sheets):
    """Each sheet is a list of rows. None is no cell at all, and text such as #N/A is an error."""
    listed = "".join(
        f'<sheet name="{name}" sheetId="{i}" r:id="s{i}" '
        f'state="{"hidden" if name in hidden else "visible"}"/>'
        for i, name in enumerate(sheets, 1)
    )
    links = "".join(
        f'<Relationship Id="s{i}" Type="{RELATION}/worksheet" Target="worksheets/sheet{i}.xml"/>'
        for i in range(1, len(sheets) + 1)
    )
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    merges = merges and f"<mergeCells>{merges}</mergeCells>"
    parts = {
        "_rels/.rels": f'<Relationships xmlns="{PACKAGE}"><Relationship Id="w" '
        f'Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATION}">'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><cellXfs>'
        '<xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    }
    for i, rows in enumerate(sheets.values(), 1):
        body = "".join(_row(number, row) for number, row in enumerate(rows, 1))
        sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData>{merges}</worksheet>'
        parts[f"xl/worksheets/sheet{i}.xml"] = sheet
    with zipfile.ZipFile(path, "w") as book:
        for name, text in parts.items():
            book.writestr(name, text)
    return path


def _row(number, row):
    places = ((f"{chr(65 + at)}{number}", cell) for at, cell in enumerate(row) if cell is not None)
    cells = "".join(f'<c r="{place}" {_cell(cell)}</c>' for place, cell in places)
    return f'<row r="{number}">{cells}</row>'


def _cell(cell):
    if isinstance(cell, bool):
        return f't="b"><v>{cell:d}</v>'
    if isinstance(cell, datetime.date):
        return f's="1"><v>{(cell - datetime.date(1899, 12, 30)).days}</v>'
    if not isinstance(cell, str):
        return f"><v>{cell!r}</v>"
    if cell.startswith("#"):
        return f't="e"><v>{cell}</v>'
    return f't="inlineStr"><is><t xml:space="preserve">{escape(cell)}</t></is>'
