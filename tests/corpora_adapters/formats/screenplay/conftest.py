"""Invented scripts, as text and as PDF."""

import pytest

from corpora_adapters import read


def pdf_bytes(pages, trailer="", matrix="1 0 0 1 0 0"):
    """A PDF in 12-point Courier. A page is text, laid out as typed, or bytes of drawing commands.

    A line that begins with ``*`` is in italics and one with ``+`` in bold; the mark counts as a space.
    """
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >> "
        for key, name in (("R", "Courier"), ("I", "Courier-Oblique"), ("B", "Courier-Bold"))
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode()]
    for n, page in enumerate(pages):
        parts = page if isinstance(page, tuple) else (page,)
        stream = f"{matrix} cm\n".encode() + b"\n".join(p if isinstance(p, bytes) else _drawn(p) for p in parts)
        head = f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Contents {4 + 2 * n} 0 R"
        objects.append(f"{head} /Resources << /Font << {fonts}>> >> >>".encode())
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
    data, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + f"xref\n0 {size}\n0000000000 65535 f \n{table}{end}".encode()


def _drawn(page):
    commands = []
    for row, line in enumerate(page.split("\n")):
        font = {"*": "I", "+": "B"}.get(line[:1], "R")
        line = line if font == "R" else " " + line[1:]
        column = 0
        for piece in line.split("  "):
            if text := piece.strip().replace("(", r"\(").replace(")", r"\)"):
                x = 72 + 7.2 * (column + piece.startswith(" "))
                commands.append(f"BT /{font} 12 Tf {x:.1f} {760 - 12 * row} Td ({text}) Tj ET")
            column += len(piece) + 2
    return "\n".join(commands).encode("cp1252")


@pytest.fixture(scope="session")
def pdf():
    return pdf_bytes


@pytest.fixture(scope="session")
def script(tmp_path_factory):
    """Read text or bytes as a script with the given suffix."""
    folder = tmp_path_factory.mktemp("scripts")

    def read_script(content, suffix=".txt", format="screenplay", **options):
        path = folder / f"film{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, format, **options)

    return read_script


@pytest.fixture(scope="session")
def said(script):
    """Read a script, and give each speech as ``NAME: text``."""

    def speeches(content, suffix=".txt", **options):
        table = script(content, suffix, **options).utterances
        return [f"{who.removeprefix('film:')}: {text}" for who, text in zip(table.speaker, table.text, strict=True)]

    return speeches


@pytest.fixture(scope="session")
def chai(pytestconfig):
    """The manual's example script."""
    return (pytestconfig.rootpath / "docs" / "examples" / "chai-script.txt").read_text()
