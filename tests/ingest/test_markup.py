"""Transcripts, markup languages, and files whose names do not say what they are."""

import pytest

from ingest.document import Unreadable
from ingest.read import is_supported, read_file
from tests.ingest.makers import each, read_one, rows, texts

WEBVTT = """WEBVTT

NOTE Made by a machine.

a1
00:01:05.000 --> 00:01:07.000 align:start
<v Ada Quill>The lamp &amp; the bell</v>

00:01:07.000 --> 00:01:09.000
<v Ada Quill>are <i>mended</i>.</v>

00:01:09.000 --> 00:01:10.000
<v Bo Lind>Good.</v>
"""
SUBRIP = """1
00:01:05,000 --> 00:01:07,000
Ada Quill: The lamp & the bell
are <i>mended</i>.

2
00:01:09,000 --> 00:01:10,000
Bo Lind: Good.
"""


@each(
    {
        "a.vtt": WEBVTT,
        "short-times.vtt": WEBVTT.replace("00:01:", "01:"),
        "no-ending": WEBVTT,
        "a.srt": SUBRIP,
        "windows.srt": SUBRIP.replace("\n", "\r\n").encode("utf-8-sig"),
        "points.srt": SUBRIP.replace(",000", ".000"),
    }
)
def test_a_transcript_has_speakers_and_times(name, data):
    (passage,) = read_one(data, name).passages
    assert passage.text == "Ada Quill: The lamp & the bell are mended.\nBo Lind: Good."
    assert passage.place.headings == ("00:01:05",)


def test_each_passage_of_a_long_speech_has_its_speaker_and_its_time():
    cues = (
        f"00:{at:02}:00.000 --> 00:{at:02}:30.000\n<v Ada>Berth {at} is free for the summer.\n\n" for at in range(60)
    )
    passages = read_one("WEBVTT\n\n" + "".join(cues), "a.vtt").passages
    assert len(passages) > 1
    for passage in passages:
        assert passage.text.startswith(f"Ada: Berth {int(passage.place.headings[0][3:5])} ")


def test_a_cue_that_cannot_be_read_is_reported():
    assert "left out (1 in all)" in read_one(WEBVTT + "\n1:9 --> 1:10\nLost.\n", "a.vtt").warnings[0]


@each(
    {
        "a.org": "* Dues\n:PROPERTIES:\n:ID: 7\n:END:\nSee [[https://example.org][the list]] for /Ærø/.",
        "a.adoc": ":place: Ærø\n\n== Dues\n\nSee https://example.org[the list] for _{place}_.",
        "a.tex": r"\newcommand{\place}{\AE r\o}\hypertarget{d}{\section{Dues}\label{d}}"
        r"See \href{https://example.org}{the~list} for \emph{\place}.",
        "jats.xml": "<article><body><sec><title>Dues</title><p>See <ext-link>the list</ext-link> for "
        "<italic>&AElig;r&oslash;</italic>.</p></sec></body></article>",
        "docbook.xml": "<book><chapter><title>Dues</title>"
        "<para>See <link>the list</link> for Ærø.</para></chapter></book>",
        "rss.xml": "<rss><channel><item><title>Dues</title><description>&lt;p&gt;See &lt;b&gt;the list&lt;/b&gt; for "
        "&amp;#198;rø.&lt;/p&gt;</description></item></channel></rss>",
        "a.atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Dues</title><content type="html">'
        "<![CDATA[<p>See <a>the list</a> for Ærø.</p>]]></content></entry></feed>",
    }
)
def test_markup_leaves_headings_and_words(name, data):
    (passage,) = read_one(data, name).passages
    assert (passage.place.headings, passage.text) == (("Dues",), "See the list for Ærø.")


@each(
    {
        "a.org": "| Site | Dues |\n|---+---|\n| Marl | 40 |\n| Ness | 35 |",
        "a.adoc": "|===\n|Site |Dues\n\n|Marl\n|40\n|Ness |35\n|===\n",
        "a.tex": r"\begin{tabular}{lr}\hline Site & Dues \\ \hline Marl & 40 \\ Ness & 35 \\ \end{tabular}",
        "scaled.tex": r"\resizebox{5cm}{!}{\begin{tabular}{lr}Site & Dues \\ Marl & 40 \\ Ness & 35\end{tabular}}",
        "a.xml": '<all><row Site="Marl"><Dues>40</Dues></row><row Site="Ness"><Dues>35</Dues></row></all>',
        "mime.xls": 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<table border=3D1>"
        "<tr><td>Site<td>Dues<tr><td>Marl<td>40<tr><td>Ness<td>35</table>\n--b--\n",
    }
)
def test_a_table_in_markup(name, data):
    assert rows(read_one(data, name)) == ["Site: Marl | Dues: 40", "Site: Ness | Dues: 35"]


def test_xml_that_is_not_well_formed_is_read_and_reported():
    document = read_one("<article><p>Rope & tar</p></article>", "a.xml")
    assert document.text == "Rope & tar" and "not well-formed" in document.warnings[0]


def test_xml_does_not_pull_in_other_files(tmp_path):
    (tmp_path / "other").write_text("private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]><a><p>Dues &e;</p></a>'
    assert "private" not in read_one(xml, "a.xml").text


@pytest.mark.parametrize("name", ["README", "LICENSE", "notes.v2", "release.nfo"])
def test_plain_text_under_any_name(tmp_path, name):
    (tmp_path / name).write_text("The café is open.", "utf-8")
    assert is_supported(tmp_path / name)
    assert texts(read_file(tmp_path / name)[0]) == ["The café is open."]


@each(
    {
        "program": b"\x7fELF\x02\x01\x01" + bytes(200),
        "key": b"-----BEGIN EXAMPLE KEY-----\nAAAA\n",
        "Inbox.msf": b'// <!-- <mdb:mork:z v="1.4"/> -->\n',
    }
)
def test_what_is_not_for_reading_is_passed_over(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert not is_supported(tmp_path / name)
    with pytest.raises(Unreadable, match="of a kind that cannot be read"):
        read_file(tmp_path / name)
