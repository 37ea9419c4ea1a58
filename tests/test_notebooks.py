"""The bundled notebooks, and `silicus run`."""

import re
import subprocess

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

BUNDLED = sorted((ROOT / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def figures(notebook):
    return sum("image/png" in output.get("data", {}) for output in outputs(notebook))


@pytest.mark.parametrize("path", BUNDLED, ids=lambda p: p.stem)
def test_bundled_notebook_runs_with_no_data_and_is_committed_with_outputs(path, tmp_path, monkeypatch):
    monkeypatch.setenv("SILICUS_DATA", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    committed = nbformat.read(path, as_version=4)
    nbformat.validate(committed)
    fresh = NotebookClient(nbformat.read(path, as_version=4), resources={"metadata": {"path": tmp_path}}).execute()
    assert figures(committed) == figures(fresh) > 0, "run scripts/notebooks.sh"


def test_the_tour_uses_the_six_words():
    tour = nbformat.read(ROOT / "notebooks" / "tour.ipynb", as_version=4)
    code = re.sub("//.*", "", "\n".join(cell.source for cell in tour.cells if cell.cell_type == "code"))
    assert [word for word in ("play", "expert", "persona", "ccei", "fitDA", "lstm") if word + "(" not in code] == []


def run(silicus, folder, *args):
    return subprocess.run([silicus, "run", *args], cwd=folder, capture_output=True, text=True)


def test_run_writes_a_valid_notebook_up_to_the_first_error(silicus, tmp_path):
    cells = ['fmt.Println("a")\nd := play(portfolio(), subjects(2, da(0, 1)))\nshow(d)\nhistplot(d, "xA")', "nope", "1"]
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Title"), *map(new_code_cell, cells)]), tmp_path / "n.ipynb")
    before = (tmp_path / "n.ipynb").read_bytes()
    result = run(silicus, tmp_path, "n.ipynb")
    assert result.returncode == 1 and "cell 2, line 1" in result.stderr
    executed = nbformat.read(tmp_path / "n.out.ipynb", as_version=4)
    nbformat.validate(executed)
    assert [o.output_type for o in outputs(executed)] == ["stream", "display_data", "execute_result", "error"]
    assert figures(executed) == 1 and (tmp_path / "n.ipynb").read_bytes() == before


def test_run_saves_a_scripts_figures(silicus, tmp_path):
    script = 'd := play(portfolio(), subjects(2, da(0, 1)))\r\nshow(histplot(d, "xA"), cdfplot(d, "xA"))\r\nd.Len()\r\n'
    (tmp_path / "study.go").write_bytes(script.encode("utf-8-sig"))
    result = run(silicus, tmp_path, "study.go")
    assert (result.returncode, result.stdout) == (0, "[figure] study-1.png\n[figure] study-2.png\n50\n")
    assert (tmp_path / "study-2.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"nbformat": 4, "cells": [', "cut short"),
        ('{"nbformat": 3, "worksheets": []}', "format 4"),
        ('{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}', "in python"),
    ],
)
def test_run_names_what_is_wrong_with_a_notebook(silicus, tmp_path, text, cause):
    (tmp_path / "n.ipynb").write_text(text)
    result = run(silicus, tmp_path, "n.ipynb")
    assert result.returncode == 1 and cause in result.stderr
