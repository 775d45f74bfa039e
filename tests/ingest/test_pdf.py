import io
from itertools import chain, zip_longest

import pypdf
import pypdfium2
import pytest

from ingest import ocr
from ingest.document import Unreadable
from ingest.formats.pdf import reader
from tests.ingest.makers import (
    PROSE,
    needs_ocr,
    pdf,
    picture_of,
    put,
    put_lines,
    put_right,
    read_one,
    rows,
    saved,
    texts,
)

OTHER = (
    "A second team looked at the dredging of the inner basin, which silts up faster than it did before the ferry came. "
    "They took soundings along six lines and compared them with the charts that the pilots still use. "
    "The channel had lost about half a metre, mostly on the side nearest to the slipway."
)


def statement():
    page = [put(72, 80, "Statement of position", 14, bold=True), put(72, 98, "(in thousands)")]
    page += [put(400, 120, "At 31 March", bold=True), put_right(400, 134, "2024"), put_right(480, 134, "2023")]
    page += [put(72, 150, "Current assets:"), put(82, 164, "Cash " + ". " * 30), put(350, 164, "$"), put(430, 164, "$")]
    page += [put_right(400, 164, "1,204"), put_right(480, 164, "987")]
    page += [
        put(82, 178, "Dues owed by visiting boats, less the allowance for"),
        put(90, 190, "those that sailed away"),
    ]
    page += [put_right(403, 190, "(35)"), put_right(480, 190, "12"), put(82, 204, "Grants"), put_right(480, 204, "40")]
    return page + put_lines(72, 240, PROSE, 95)


STATEMENT = [
    "Current assets:",
    "Cash | 2024: $1,204 | 2023: $987",
    "Dues owed by visiting boats, less the allowance for those that sailed away | 2024: (35) | 2023: 12",
    "Grants | 2023: 40",
]


def test_a_statement_keeps_headers_units_and_empty_cells():
    document = read_one(pdf(statement()), "a.pdf")
    assert (rows(document), texts(document, "body")) == (STATEMENT, [PROSE])
    assert document.passages[0].caption == "Statement of position (in thousands) At 31 March"
    assert document.passages[0].place.headings == ("Statement of position",)


@pytest.mark.parametrize(
    ("matrix", "rotate"), [("0 1 -1 0 792 0", 90), ("0 -1 1 0 -180 792", 0), ("-1 0 0 -1 612 792", 180)]
)
def test_a_page_set_sideways_reads_the_same(matrix, rotate):
    shift = "1 0 0 1 0 0 cm\n" if matrix[:3] != "0 1" else "1 0 0 1 -190 0 cm\n"
    assert rows(read_one(pdf([shift, f"{matrix} cm\n", *statement()], rotate=rotate), "a.pdf")) == STATEMENT


def test_headers_over_groups_of_columns():
    page = [put(262, 100, "Boats"), put(424, 100, "Fees")]
    for y, label, values in (
        (114, "", "2024 2023 2024 2023"),
        (128, "North", "1 2 30 40"),
        (142, "South", "5 6 70 80"),
    ):
        page += [put(72, y, label), *(put_right(250 + 80 * at, y, value) for at, value in enumerate(values.split()))]
    assert (
        rows(read_one(pdf(page), "a.pdf"))[0] == "North | Boats 2024: 1 | Boats 2023: 2 | Fees 2024: 30 | Fees 2023: 40"
    )


def test_a_table_of_words_with_wrapped_cells_runs_over_the_page():
    def row(y, *cells, bold=False):
        return [put(x, y, cell, bold=bold) for x, cell in zip((72, 200, 420), cells, strict=True)]

    first = row(660, "Part", "Fault", "Owner", bold=True) + row(680, "Lamp", "Glass cracked on the", "Ada")
    first += [put(200, 692, "seaward side"), *row(712, "Bell", "No clapper", "Bo")]
    second = row(80, "Steps", "Slippery", "Cy") + row(100, "Rail", "Loose", "Di") + row(120, "Gate", "Stiff", "Ed")
    assert rows(read_one(pdf(first, second), "a.pdf"))[:3] == [
        "Part: Lamp | Fault: Glass cracked on the seaward side | Owner: Ada",
        "Part: Bell | Fault: No clapper | Owner: Bo",
        "Part: Steps | Fault: Slippery | Owner: Cy",
    ]


@pytest.mark.parametrize("order", ["by column", "right first", "line by line"])
def test_two_columns_are_read_down_however_they_were_drawn(order):
    left, right = put_lines(72, 130, PROSE, 48), put_lines(320, 130, OTHER, 48)
    drawn = {
        "by column": left + right,
        "right first": right + left,
        "line by line": chain(*zip_longest(left, right, fillvalue="")),
    }
    document = read_one(pdf([put(200, 90, "The state of the harbour walls", 16), *drawn[order]]), "a.pdf")
    assert (document.meta.title, "\n".join(texts(document))) == ("The state of the harbour walls", f"{PROSE}\n{OTHER}")


def test_tight_rows_are_told_apart_by_the_order_they_were_drawn_in():
    cells = [
        [["Risk"], ["What could happen"], ["Owner"]],
        [["Fire in the", "Old Store"], ["Diesel is kept there.", "There is no sprinkler."], ["Ada"]],
        [["Theft"], ["Low"], ["Bo"]],
    ]
    page = [
        put(x, top + 12 * at, line)
        for top, row in zip((100, 112, 136), cells, strict=True)
        for x, cell in zip((72, 180, 340), row, strict=True)
        for at, line in enumerate(cell)
    ]
    assert rows(read_one(pdf(page), "a.pdf")) == [
        "Risk: Fire in the Old Store | What could happen: Diesel is kept there. There is no sprinkler. | Owner: Ada",
        "Risk: Theft | What could happen: Low | Owner: Bo",
    ]


def test_a_forms_fields_side_by_side_are_no_table():
    fields = [("Boat:", "Petrel", "Date:", "3 May 2021"), ("Owner:", "Ada Quill", "Berth:", "North")]
    page = [put(72 + 120 * x, 100 + 14 * y, cell) for y, row in enumerate(fields) for x, cell in enumerate(row)]
    meta = read_one(pdf(page), "a.pdf").meta
    assert meta.fields == {"boat": "Petrel", "date": "3 May 2021", "owner": "Ada Quill", "berth": "North"}


def test_stretched_spaces_make_no_table():
    lines = [
        "The wall was built of granite from the quarry above the town and",
        "and it has stood for longer than any of the houses that lie behind it.",
    ]
    page = [put(72, 100, lines[0]), put(72, 136, lines[1])]
    page += [put(72, 112, "brought down by sledge."), put(196, 112, "Nobody recorded what the whole work cost,")]
    page += [put(72, 124, "nor who paid for all the carting."), put(226, 124, "It was finished in a single summer")]
    document = read_one(pdf(page), "a.pdf")
    assert rows(document) == []
    assert "sledge. Nobody recorded what the whole work cost, nor who" in document.text


def test_running_heads_go_and_printed_numbers_become_labels():
    pages = [
        [put(72, 40, "Marl Harbour Trust", 8), *put_lines(72, 100, text, 95), put(300, 760, str(number))]
        for number, text in enumerate([PROSE, OTHER, PROSE.upper(), OTHER.lower()], 11)
    ]
    body = [passage for passage in read_one(pdf(*pages), "a.pdf").passages if passage.role == "body"]
    assert (body[1].text, str(body[1].place)) == (OTHER, "page 2 (printed 12)")


def test_hyphens_follow_the_documents_own_spelling():
    lines = [
        "The inspection was a long-term matter for the wardens, and the next in-",
        "spection was put off because nobody would pay for it out of the long-",
        "term fund, which was kept for storms and for the repair of the break-",
        "water.",
    ]
    text = read_one(pdf([put(72, 100 + 12 * at, line) for at, line in enumerate(lines)]), "a.pdf").text
    assert "next inspection was" in text
    assert "the long-term fund" in text
    assert "breakwater." in text


def test_a_footnote_mark_does_not_join_its_figure():
    page = [put(72, 100, "The fee is 40"), put(131.5, 96, "2", 6), put(138, 100, "pounds a night.")]
    assert read_one(pdf(page), "a.pdf").text == "The fee is 40² pounds a night."


def test_a_table_of_contents_is_marked():
    page = [put(72, 80, "Contents", 14, bold=True)]
    for at, title in enumerate(["Walls", "Steps", "Lamp", "Basin", "Costs"]):
        page += [put(72, 110 + 14 * at, f"{title} {'.' * 60}"), put_right(400, 110 + 14 * at, str(2 + 3 * at))]
    assert {passage.role for passage in read_one(pdf(page), "a.pdf").passages} == {"contents"}


def test_a_filing_is_named_by_company_form_and_period():
    lines = [
        "Securities and Exchange Commission",
        "FORM 10-K",
        "For the fiscal year ended June 30, 2022",
        "Tidewell Inc.",
        "(Exact name of registrant)",
    ]
    meta = read_one(pdf([put(200, 100 + 30 * at, line) for at, line in enumerate(lines)]), "a.pdf").meta
    assert (meta.title, meta.date) == ("Tidewell Inc. Form 10-K for the fiscal year ended June 30, 2022", "2022-06-30")


def rewritten(change):
    writer, stream = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(statement()))), io.BytesIO()
    change(writer)
    writer.write(stream)
    return stream.getvalue()


def test_an_empty_password_opens_and_a_real_one_is_named():
    assert (
        rows(read_one(rewritten(lambda writer: writer.encrypt("", "owner", algorithm="AES-256")), "a.pdf")) == STATEMENT
    )
    with pytest.raises(Unreadable, match="needs a password"):
        read_one(rewritten(lambda writer: writer.encrypt("secret")), "a.pdf")


def test_page_labels_and_stored_properties():
    def change(writer):
        writer.set_page_label(0, 0, "/r", start=4)
        writer.add_metadata({"/Title": "Microsoft Word - x.doc", "/Author": "Ada Quill", "/CreationDate": "D:20200102"})

    document = read_one(rewritten(change), "a.pdf")
    meta = document.meta
    assert (meta.title, meta.authors, meta.date, meta.date_source) == (
        "Statement of position",
        ("Ada Quill",),
        "2020-01-02",
        "metadata",
    )
    assert document.passages[0].place.page_label == "iv"


def test_values_typed_into_a_form_are_read():
    from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

    def change(writer):
        values = {"/Subtype": NameObject("/Widget"), "/T": TextStringObject("Boat"), "/V": TextStringObject("Petrel")}
        writer.add_annotation(0, DictionaryObject({NameObject(name): value for name, value in values.items()}))
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): ArrayObject()})

    assert "Boat: Petrel" in texts(read_one(rewritten(change), "a.pdf"))


def test_what_pdfium_will_not_open_goes_to_pypdf(monkeypatch):
    def refuse(data):
        raise pypdfium2.PdfiumError("no")

    monkeypatch.setattr(reader.pypdfium2, "PdfDocument", refuse)
    document = read_one(pdf(put_lines(72, 100, PROSE, 95)), "a.pdf")
    assert (document.text, "damaged" in document.warnings[0]) == (PROSE, True)


def test_a_file_cut_short_is_refused():
    with pytest.raises(Unreadable, match="cut short"):
        read_one(pdf(statement())[:200], "a.pdf")


def with_a_scanned_second_page():
    scan = io.BytesIO()
    picture_of([put(72, 100, "The lamp was lit on 3 May.", 12)]).save(scan, "PDF", resolution=144)
    document = pypdfium2.PdfDocument(pdf(put_lines(72, 100, PROSE, 95)))
    document.import_pages(pypdfium2.PdfDocument(scan.getvalue()))
    return saved(document)


def test_without_ocr_a_scanned_page_is_reported(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    document = read_one(with_a_scanned_second_page(), "a.pdf")
    assert (texts(document), document.warnings[0].partition(";")[0]) == (
        [PROSE],
        "page 2 could not be read without OCR",
    )
    with pytest.raises(Unreadable, match="without OCR"):
        read_one(b"\x89PNG....", "a.png")


@needs_ocr
def test_a_scanned_page_is_read_in_its_place():
    last = read_one(with_a_scanned_second_page(), "a.pdf").passages[-1]
    assert (last.place.page, last.text) == (2, "The lamp was lit on 3 May.")


@needs_ocr
@pytest.mark.parametrize("angle", [1.5, 90])
def test_a_crooked_picture_of_a_table(angle):
    cells = [("Berth", "Boats", "Fee"), ("North", "12", "450"), ("South", "37", "325")]
    page = [put(72 + 110 * x, 100 + 18 * y, cell, 12) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    stream = io.BytesIO()
    picture_of(page).crop((80, 120, 760, 360)).rotate(angle, 3, expand=True, fillcolor="white").save(stream, "PNG")
    assert rows(read_one(stream.getvalue(), "a.png")) == [
        "Berth: North | Boats: 12 | Fee: 450",
        "Berth: South | Boats: 37 | Fee: 325",
    ]
