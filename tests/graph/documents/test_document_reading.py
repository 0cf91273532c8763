"""Which files are documents, how they are split, and what is said of those that cannot be read."""

import random

import pypdf
import pytest

import askgraph
from askgraph.errors import SourceError
from askgraph.graph.documents import finding, reading
from askgraph.graph.documents.splitting import LONGEST, Line, split

BOATS = "boat_id,name\n1,Puffin\n2,Skua\n"
RULES = "Harbour rules\n\nMooring\nEvery boat must be tied up with two lines.\n"


def pdf(*pages: str) -> bytes:
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        lines = "".join(f"({line}) Tj T* " for line in page.splitlines())
        stream = f"BT /F 10 Tf 14 TL 50 750 Td {lines}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{table}{end}".encode()


def sections(text: str, markdown: bool):
    lines = [Line(*each) for each in enumerate(text.splitlines(keepends=True), 1)]
    document = split("a", lines, markdown, paged=False)
    return document.title, [tuple(each) for each in document.sections]


def test_markdown_is_split_by_every_kind_of_heading():
    text = (
        "---\ntitle: Rules\n---\nIntro.\n\n# Boats\n\nOne.\n```\n# code\n```\n"
        "Sails\n-----\nTwo.\n\n**Reefing**\nThree.\n\n# Crew\nFour.\n"
    )
    assert sections(text.replace("```\nSails", "```\n\nSails"), markdown=True) == (
        "Rules",
        [
            ((), "Intro.", "line 4"),
            (("Boats",), "One.\n```\n# code\n```", "lines 8-11"),
            (("Boats", "Sails"), "Two.", "line 15"),
            (("Boats", "Sails", "Reefing"), "Three.", "line 18"),
            (("Crew",), "Four.", "line 21"),
        ],
    )


def test_plain_text_has_headings_but_its_lists_are_text():
    text = "Rules\n\n1. Fees\nPay these:\n1. Mooring\n2. Water\n\n2. Noise\nNone after ten.\n"
    assert sections(text, markdown=False) == (
        "Rules",
        [
            (("1. Fees",), "Pay these:\n1. Mooring\n2. Water", "lines 4-6"),
            (("2. Noise",), "None after ten.", "line 9"),
        ],
    )


@pytest.mark.parametrize("markdown", [True, False])
def test_every_passage_is_the_text_at_its_lines(markdown):
    chance = random.Random(4)
    kinds = ("", "", "# A", "## B", "1. C", "2.1 D", "FEES", "===", "```", "**E**", "A word. " * 40)
    for _ in range(200):
        lines = chance.choices(kinds, k=chance.randint(1, 40))
        _, found = sections("\n".join(lines), markdown)
        for _, text, locator in found:
            first, _, last = locator.split()[1].partition("-")
            assert text == "\n".join(lines[int(first) - 1 : int(last or first)]).strip()
            assert len(text) < 3 * LONGEST
        if not markdown:
            kept = sum(text.count("A word.") for _, text, _ in found)
            assert kept == "".join(lines).count("A word.")


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (RULES, True),
        ("The fee, if any, is paid to the master of the harbour on arrival.\n", True),
        (BOATS, False),
        ("id;remark\n" + "1;The boat came in late and was tied up at the far end.\n" * 3, False),
        ("remark\nThe boat came in late and was tied up at the far end.\n", False),
        ("The Long Way Home of the Old Skua.|written by|Ida of the Far Isles\n", False),
    ],
)
def test_a_text_file_is_a_document_only_if_it_is_prose(tmp_path, text, prose):
    (tmp_path / "a.txt").write_text(text)
    assert finding.is_document(tmp_path / "a.txt") == prose


def test_a_pdf_alone_is_quoted_with_its_page(tmp_path):
    path = tmp_path / "rules.pdf"
    path.write_bytes(pdf(RULES, "Fuel\nDiesel is sold at the north\npier until noon."))
    reply = askgraph.load(path).ask("Where is diesel sold?")
    assert reply.rows == (("Harbour rules", "Diesel is sold at the north\npier until noon."),)
    [step] = reply.steps
    assert (step.text, step.evidence.rows[0].locator) == ("Harbour rules > Fuel", "page 2")


def locked(tmp_path) -> bytes:
    (tmp_path / ".open").write_bytes(pdf(RULES))
    writer = pypdf.PdfWriter(clone_from=tmp_path / ".open")
    writer.encrypt("sesame", algorithm="RC4-128")
    writer.write(tmp_path / ".locked")
    return (tmp_path / ".locked").read_bytes()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (locked, "is encrypted"),
        (lambda _: pdf(""), "has no text. If it is a scan"),
        (lambda _: pdf(RULES)[:200], "is damaged"),
        (lambda _: pdf(RULES, RULES, RULES), "is over the limit of 2 pages"),
    ],
)
def test_an_unreadable_pdf_is_an_error_alone_and_a_note_beside_tables(
    tmp_path, monkeypatch, make, cause
):
    monkeypatch.setattr(reading, "MAX_PAGES", 2)
    (tmp_path / "rules.pdf").write_bytes(make(tmp_path))
    with pytest.raises(SourceError, match=f"^rules.pdf {cause}"):
        askgraph.load(tmp_path / "rules.pdf")
    (tmp_path / "boats.csv").write_text(BOATS)
    knowledge = askgraph.load(tmp_path)
    assert knowledge.ask("How many boats are there?").rows == ((2,),)
    assert [note.startswith(f"rules.pdf {cause}") for note in knowledge.schema.notes] == [True]


@pytest.mark.parametrize(
    ("module", "limit"),
    [(finding, "MAX_DOCUMENTS"), (reading, "MAX_BYTES"), (reading, "MAX_CHARACTERS")],
)
def test_documents_past_a_limit_are_skipped_and_noted(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    (tmp_path / "boats.csv").write_text(BOATS)
    (tmp_path / f"{limit}.md").write_text(RULES)
    [note] = askgraph.load(tmp_path).schema.notes
    assert "the limit of 0" in note


def test_a_readme_changes_nothing_and_a_document_changes_the_snapshot(tmp_path):
    (tmp_path / "boats.csv").write_text(BOATS)
    before = askgraph.load(tmp_path).snapshot_id
    (tmp_path / "README.md").write_text("# Boats\n\nThe average length is of no interest.\n")
    assert askgraph.load(tmp_path).snapshot_id == before
    (tmp_path / "rules.md").write_text(RULES)
    assert askgraph.load(tmp_path).snapshot_id != before
