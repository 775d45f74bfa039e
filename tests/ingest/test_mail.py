import struct

import pytest
from compressed_rtf import compress

from ingest.document import Unreadable
from ingest.limits import Limits
from ingest.read import read_bytes
from tests.ingest.makers import compound, mail, outlook, read_one, rows, strings, texts


def test_headers_and_answers_between_quoted_lines():
    body = "On 4 March 2024, Bo Lind wrote:\n> Is it lit?\n\nIt is now.\n\n> And the bell?\n\nCracked."
    body += "\n\nSent from my phone"
    document = read_one(mail(body, "Lämpchen").as_bytes(), "a.eml")
    assert (document.meta.title, document.meta.authors, document.meta.date) == (
        "Lämpchen",
        ("Ada Quill",),
        "2024-03-05",
    )
    assert texts(document, "body") == ["It is now.", "Cracked."]
    assert texts(document, "quoted") == ["On 4 March 2024, Bo Lind wrote:\nIs it lit?", "And the bell?"]


@pytest.mark.parametrize(
    "divider", ["-----Original Message-----", "From: Bo Lind\nSent: 4 March 2024", "On Monday, Bo Lind wrote:"]
)
def test_all_below_a_divider_is_quoted(divider):
    document = read_one(mail(f"Agreed.\n\n{divider}\n\nThe fee is £40.").as_bytes(), "a.eml")
    assert texts(document, "body") == ["Agreed."]
    assert texts(document, "quoted")[0].endswith("The fee is £40.")


def test_html_mail_keeps_its_table_and_its_quotation():
    message = mail("Port Fee Marl 4")
    markup = '<table><tr><th>Port<th>Fee<tr><td>Marl<td>4</table><blockquote type="cite">How much?</blockquote>'
    message.add_alternative(markup, "html")
    document = read_one(message.as_bytes(), "a.eml")
    assert (rows(document), texts(document, "quoted")) == (["Port: Marl | Fee: 4"], ["How much?"])


def test_attachments_are_documents_and_a_bad_one_costs_only_itself():
    inner = mail("See the list.", "List")
    inner.add_attachment("Port,Fee\nMarl,4\n", filename="fees.csv")
    message = mail("Attached.")
    for text in ("One.", "Two."):
        message.add_attachment(text, filename="note.txt")
    message.add_attachment(b"junk", "application", "pdf", filename="bad.pdf")
    message.add_attachment(inner)
    documents = read_bytes(message.as_bytes(), "a.eml")
    assert [document.part for document in documents] == [None, "note.txt", "note.txt (2)", "List", "List › fees.csv"]
    assert str(documents[-1].passages[0].place) == "List › fees.csv, row 2"
    assert "bad.pdf" in documents[0].warnings[0]


def test_nesting_stops_at_the_limit_and_says_so():
    message = mail("Core.")
    for _ in range(4):
        outer = mail("Layer.")
        outer.add_attachment(message)
        message = outer
    documents = read_bytes(message.as_bytes(), "a.eml", limits=Limits(nesting=2))
    assert len(documents) == 3
    assert "more than 2 attachments deep" in documents[-1].warnings[0]


def test_a_mailbox_gives_each_message():
    bodies = ["First.\n\n>From here on it is dark.\n\nFrom now on, wait.", "Second."]
    box = b"".join(b"From ada Tue Mar  5 09:00:00 2024\n" + mail(body).as_bytes() + b"\n" for body in bodies)
    _, first, second = read_bytes(box, "a.mbox")
    assert (first.part, second.part) == ("Pier lamp", "Pier lamp (2)")
    assert texts(first, "body") == ["First.\nFrom here on it is dark.\nFrom now on, wait."]
    with pytest.raises(Unreadable, match="not a mailbox"):
        read_bytes(b"Dear diary", "a.mbox")


def test_an_outlook_message_with_a_file_and_a_mail_attached():
    sent = struct.pack("<HHIQ", 0x40, 0x39, 0, 133_541_028_000_000_000)
    inner = {"__properties_version1.0": bytes(24), **strings(p0037="Earlier", p1000="It broke.")}
    data = compound(
        {
            "__properties_version1.0": bytes(32) + sent,
            **strings(p0037="Lämpchen", p0C1A="Quill, Ada", p5D01="ada@example.org", p1000="It is lit."),
            "__attach_version1.0_#00000000": {**strings(p3707="fees.csv"), "__substg1.0_37010102": b"Port,Fee\nMarl,4"},
            "__attach_version1.0_#00000001": {"__substg1.0_3701000D": inner},
        }
    )
    message, fees, earlier = read_bytes(data, "a.msg")
    assert (message.meta.title, message.meta.authors, message.meta.date) == ("Lämpchen", ("Quill, Ada",), "2024-03-05")
    assert (texts(message, "body"), rows(fees), texts(earlier, "body")) == (
        ["It is lit."],
        ["Port: Marl | Fee: 4"],
        ["It broke."],
    )


def test_outlooks_compressed_body():
    data = outlook(**{"__substg1.0_10090102": compress(rb"{\rtf1\ansi It is lit.}")})
    assert texts(read_one(data, "a.msg"), "body") == ["It is lit."]


@pytest.mark.parametrize("name", ["Inbox", "mbox"])
@pytest.mark.parametrize("separator", [b"From - Tue Mar 05 09:00:00 2024\n", b"From \n", b"From \r\n"])
def test_a_mail_programs_store_without_its_deleted_messages(name, separator):
    stored = (("0001", "First."), ("0009", "Deleted."), ("0000", "Third."))
    box = b"".join(b"%sX-Mozilla-Status: %s\n%s\n" % (separator, flags.encode(), mail(body)) for flags, body in stored)
    assert [texts(one, "body") for one in read_bytes(box, name)[1:]] == [["First."], ["Third."]]


def test_an_apple_mail_message():
    def stored(flags):
        message = mail("It is lit.").as_bytes()
        return b"%d  \n%s<?xml?><plist><key>flags</key><integer>%d</integer></plist>" % (len(message), message, flags)

    assert texts(read_one(stored(1), "7.emlx"), "body") == ["It is lit."]
    with pytest.raises(Unreadable, match="was deleted"):
        read_one(stored(3), "7.emlx")


def secured(content, **more):
    attached = {**strings(p3707="smime.p7m"), "__substg1.0_37010102": content}
    return outlook(**strings(p001A="IPM.Note.SMIME", **more), **{"__attach_version1.0_#00000000": attached})


def test_a_signed_outlook_message_keeps_its_body_and_attachment():
    inner = mail("It is lit.")
    inner.add_attachment(b"Port,Fee\nMarl,4", "text", "csv", filename="fees.csv")
    signed = b'Content-Type: multipart/signed; boundary="s"\n\n--s\n%s\n--s\n' % inner
    signed += b"Content-Type: application/pkcs7-signature; name=smime.p7s\n\nAAAA\n--s--\n"
    message, fees = read_bytes(secured(signed), "a.msg")
    assert (texts(message, "body"), message.warnings, rows(fees)) == (["It is lit."], (), ["Port: Marl | Fee: 4"])


def test_a_sealed_outlook_message_is_reported():
    assert "sealed or encrypted" in read_one(secured(b"\x30\x80\x06\x09"), "a.msg").warnings[0]
