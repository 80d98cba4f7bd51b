import csv

import pytest

from overfitlab.cli.main import main

LINK = "https://example.org/lab/#v=2&data=sine10&question=Which?&choice=order+3"


@pytest.fixture
def mark(tmp_path, capsys):
    def run(text, encoding="utf-8"):
        (tmp_path / "links.txt").write_text(text, encoding)
        assert main(["mark", str(tmp_path / "links.txt")]) == 0
        (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
        return row

    return run


@pytest.mark.parametrize("line", ["Zoë {}.", "Zoë ({})", "[Zoë]({})", "Zoë '{}'", "|Zoë|{}|", "Zoë {}!"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_punctuation_around_a_link_is_not_part_of_it(mark, line, encoding):
    row = mark(line.format(LINK), encoding)
    assert (row["label"], row["question"], row["choice"], row["problem"]) == ("Zoë", "Which?", "order 3", "")


def test_two_links_on_a_line_are_a_problem(mark):
    assert "more than one" in mark(f"Zoë {LINK} {LINK[:-1]}9")["problem"]


def test_too_many_lines_are_refused(tmp_path, capsys):
    (tmp_path / "links.txt").write_text("a\n" * 6_000_000)
    assert main(["mark", str(tmp_path / "links.txt")]) == 1
    assert "more than 20,000 lines" in capsys.readouterr().err


def test_empty_lines_keep_their_numbers(mark):
    assert mark(f"\r\n\r\nZoë {LINK}\r\n")["line"] == "3"
