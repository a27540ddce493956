import json
import signal
import subprocess
import sys

import pytest

import declaim
from declaim.cli import COMMANDS, main


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_importing_is_light_and_changes_nothing():
    code = (
        "import os, sys; before = dict(os.environ); import declaim, declaim.cli; "
        "print(dict(os.environ) == before, {'numpy', 'onnxruntime', 'rich'} & set(sys.modules))"
    )
    assert python("-c", code).stdout == "True set()\n"


def test_every_export_can_be_found():
    assert all(callable(getattr(declaim, name)) for name in declaim.__all__)
    assert not hasattr(declaim, "shout")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: declaim {command}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("shout", "shout"),
        ("--voice miles say Hello", "name a command before --voice"),
        ("narrate a.txt", "--output"),
        ("narrate a.txt -o a.wav --cast host", "equals sign"),
        ("narrate a.txt -o a.wav --threads 0", "--threads"),
        ("narrate a.txt -o a.doc", ".wav"),
        ("narrate a.txt b.txt -o both.mp3", "-o both --format mp3"),
        ("say Hello --speed nan", "0.25 to 4"),
        ("read a.txt --json --guessed", "--json"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 2
    output, message = capsys.readouterr()
    assert not output and message.count("\n") == 1
    assert cause in message


def test_a_missing_extra_gets_one_line(monkeypatch, capsys):
    def import_module(name):
        raise ModuleNotFoundError("No module named 'torch'", name="torch")

    monkeypatch.setattr("declaim.cli.import_module", import_module)
    assert main(["train"]) == 1
    assert capsys.readouterr().err.endswith("pip install '.[train]'\n")


def test_a_signal_is_clean_even_if_a_library_disguises_it(monkeypatch, capsys):
    def import_module(name):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt as interrupt:
            raise ImportError("initialization failed") from interrupt

    monkeypatch.setattr("declaim.cli.import_module", import_module)
    assert main(["say"]) == 143
    assert capsys.readouterr().err == "declaim: stopped\n"


def test_a_name_cannot_add_lines_or_drive_the_terminal(capsys):
    assert main(["read", "no\nsuch\x1b[2J.txt"]) == 1
    assert capsys.readouterr().err[:-1].isprintable()


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "long.txt").write_text("The tide came in. " * 3000)
    command = [sys.executable, "-m", "declaim", "read", tmp_path / "long.txt", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_cache_shows_and_clears(capsys):
    from declaim.render.cache import Cache

    Cache().put("key", bytes(96))
    assert main(["cache", "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["phrases"], shown["bytes"], shown["folder"]) == (1, 100, str(Cache().root))
    assert main(["cache", "--clear"]) == 0
    assert ": 0 phrases" in capsys.readouterr().out
