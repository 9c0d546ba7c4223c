"""Unpacking what a member sent: archives as people really make them, and those that must be refused."""

import codecs
import gzip
import io
import random
import stat
import tarfile
import tomllib
import zipfile

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.league_file import SubmissionLimits
from nightmarket.tournaments.league.bot_copy import plan_copy
from nightmarket.tournaments.league.members.archive import MB
from nightmarket.tournaments.league.members.upload import Upload, unpack_upload

SOURCE = b"class Mine:\n    def decide(self, view, legal): ...\n"
FOLDER = {"bot.toml": b"command = ['./run']\n", "run": b"#!/bin/sh\n", "data/opening.txt": b"e4"}
LIMITS = SubmissionLimits(unpacked_mb=1, files=5)


def tar_of(files, mode="w"):
    """A value is a file's bytes, or a type and a link's target."""
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size, info.mode = len(content), 0o6666
                archive.addfile(info, io.BytesIO(content))
            else:
                info.type, info.linkname = content
                archive.addfile(info)
    return packed.getvalue()


def zip_of(files, system=3):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system, info.compress_type, info.external_attr = system, zipfile.ZIP_DEFLATED, 0x20
            if not isinstance(content, bytes):
                info.external_attr, content = (stat.S_IFLNK | 0o777) << 16, content[1]
            archive.writestr(info, content)
    return packed.getvalue()


def under(top, files):
    return {top + name: content for name, content in files.items()}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def entry_of(folder, bot):
    assert bot == "."
    return tomllib.loads((folder / "bot.toml").read_text())["bot"]


@pytest.fixture
def unpack(tmp_path):
    def unpack(content, is_archive=True, bot=""):
        (folder := tmp_path / "above" / "upload").mkdir(parents=True)
        return unpack_upload(Upload(content, is_archive, bot), folder, LIMITS)

    return unpack


ARCHIVES = {
    "tar": tar_of(FOLDER),
    "tar of a dot": tar_of({".": (tarfile.DIRTYPE, "")} | under("./", FOLDER), "w:gz"),
    "tar of a path": tar_of(under("course/week 1/bot/", FOLDER), "w:xz"),
    "tar of macOS": tar_of(
        {"._bot": b"\0", "bot/._run": b"\0", "bot/.DS_Store": b"\0"} | under("bot/", FOLDER), "w:bz2"
    ),
    "tar that is padded after gzip, as bsdtar's pipe is": tar_of(FOLDER, "w:gz").ljust(10240, b"\0"),
    "zip": zip_of(FOLDER),
    "zip of the Finder": zip_of({"My bot/": b"", "__MACOSX/My bot/._run": b"\0"} | under("My bot/", FOLDER)),
    "zip of Explorer": zip_of(under("機器人/", FOLDER | {"Thumbs.db": b"\0", "desktop.ini": b""}), system=0),
    "zip of PowerShell": zip_of(
        {n.replace("/", "\\"): c for n, c in under("bot/", FOLDER | {"data/": b""}).items()}, 0
    ),
    "with git's files": tar_of(under("bot/", FOLDER | {f".git/objects/{n}": b"" for n in range(9)})),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_every_way_to_pack_a_folder_gives_the_same_bot(unpack, kind):
    folder, bot = unpack(ARCHIVES[kind])
    assert (files_in(folder), bot) == (FOLDER, ".")
    assert [stat.S_IMODE((folder / name).stat().st_mode) for name in ("run", "bot.toml")] == [0o755, 0o644]


@pytest.mark.parametrize(
    ("files", "written", "bot"),
    [
        ({"a.py": b"", "b.py": SOURCE}, "", "./b.py"),
        ({"a.py": SOURCE, "b.py": SOURCE}, "a.py:Mine:depth=2", "./a.py:Mine:depth=2"),
        ({"b.py": SOURCE}, ":Mine", "./b.py:Mine"),
        ({"~/b.py": SOURCE, "c": b""}, "~/b.py", "./~/b.py"),
        ({"__init__.py": b"", "b.py": SOURCE}, "", "./bot/b.py"),
    ],
)
def test_a_python_bot_needs_no_manifest(unpack, files, written, bot):
    assert entry_of(*unpack(zip_of(under("bot/", files)), bot=written)) == bot


REFUSED = {
    "parent": (tar_of({"../out": b"x"}), "leads out"),
    "parent in the middle": (zip_of({"a/../../out": b"x"}), "leads out"),
    "parent with backslashes": (zip_of({"..\\out": b"x"}), "leads out"),
    "drive": (zip_of({"C:\\out": b"x"}), "leads out"),
    "symbolic link": (tar_of({"up": (tarfile.SYMTYPE, ".."), "up/out": b"x"}), "is a link"),
    "link that stays inside": (tar_of({"a.py": SOURCE, "b.py": (tarfile.SYMTYPE, "a.py")}), "is a link"),
    "hard link": (tar_of({"a.py": SOURCE, "b.py": (tarfile.LNKTYPE, "a.py")}), "is a link"),
    "link in a zip": (zip_of({"up": (None, "..")}), "is a link"),
    "device": (tar_of({"null": (tarfile.CHRTYPE, "")}), "a device or a pipe"),
    "pipe": (tar_of({"pipe": (tarfile.FIFOTYPE, "")}), "a device or a pipe"),
    "escape in a name": (tar_of({"a\x1b[2J.py": b""}), r"rename 'a\\x1b"),
    "long name": (tar_of({"a" * 300: b""}), "rename"),
    "file and folder": (tar_of({"a": b"", "a/b": b""}), "a file and a folder"),
    "too many files": (zip_of({f"{n}.py": b"" for n in range(6)}), "more than 5 files"),
    "too large together": (zip_of({"a.py": b"#" * MB, "b": b"#"}), "more than 1 MB"),
    "too large a header": (gzip.compress(tar_of({"a" * 2 * MB: b""})), "more than 1 MB"),
    "empty": (zip_of({}), "no files"),
    "no bot": (zip_of({"notes.txt": b""}), "no bot.toml and no Python file"),
    "two bots": (zip_of({"a.py": SOURCE, "b.py": SOURCE}), "say which of a.py, b.py"),
    "cut between files": (tar_of(FOLDER)[:1024], "cut short"),
    "cut zip": (zip_of(FOLDER)[:-30], "cut short"),
    "7z": (b"7z\xbc\xaf\x27\x1c", "not taken"),
    "not an archive": (SOURCE, "leave out --archive"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_the_cause_and_nothing_is_written_outside(unpack, tmp_path, kind):
    content, cause = REFUSED[kind]
    with pytest.raises(BadInput, match=cause):
        unpack(content)
    assert all(name.startswith("above/upload/") for name in files_in(tmp_path))
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


def test_an_absolute_path_is_refused(unpack, tmp_path):
    with pytest.raises(BadInput, match="leads out"):
        unpack(tar_of({f"{tmp_path}/out": b"x"}))
    assert not files_in(tmp_path)


def test_an_archive_at_the_limits_is_taken(unpack):
    folder, _ = unpack(tar_of({"a.py": b"#" * (MB - 4)} | dict.fromkeys("bcde", b"x"), "w:gz"))
    assert sum(len(content) for name, content in files_in(folder).items() if name != "bot.toml") == MB


@pytest.mark.parametrize("written", ["../theirs.py", "{}/theirs.py", "steady", "..", "a" * 300])
def test_the_bot_that_is_named_must_be_in_the_archive(unpack, tmp_path, written):
    (above := tmp_path / "above").mkdir()
    (above / "theirs.py").write_bytes(SOURCE)
    (above / "bot.toml").write_bytes(FOLDER["bot.toml"])
    with pytest.raises(BadInput, match="the archive has no bot"):
        unpack(zip_of({"a.py": SOURCE}), bot=written.format(above))


def test_imports_and_settings_bring_none_of_the_hosts_files_into_the_copy(unpack, tmp_path):
    (above := tmp_path / "above").mkdir()
    for name in ("theirs.py", "weights"):
        (above / name).write_bytes(SOURCE)
    folder, bot = unpack(b"import sys\nsys.path.append('..')\nimport theirs\n", False, ":weights=../weights")
    assert plan_copy(bot, folder).names() == ["bot.toml", "my_bot.py"]


def test_a_python_without_the_safe_filter_unpacks_nothing(unpack, monkeypatch, tmp_path):
    monkeypatch.delattr(tarfile, "data_filter")
    with pytest.raises(BadInput, match=r"Python 3\.11\.4"):
        unpack(zip_of(FOLDER))
    assert not files_in(tmp_path)


@pytest.mark.parametrize("kind", ["tar", "tar of a dot", "tar of macOS", "tar of a path", "zip of Explorer"])
def test_random_damage_is_refused_in_words_or_unpacked(tmp_path, kind):
    rng, refused = random.Random(kind), 0
    for number in range(100):
        content = bytearray(ARCHIVES[kind])
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(min(len(content), 3000))] = rng.randrange(256)
        (folder := tmp_path / str(number)).mkdir()
        try:
            unpack_upload(Upload(bytes(content), True), folder, LIMITS)
        except BadInput:
            refused += 1
    assert refused > 10


@pytest.mark.parametrize("saved", [SOURCE, codecs.BOM_UTF8 * 2 + SOURCE, SOURCE.decode().encode("utf-16")])
def test_one_file_is_the_same_however_windows_sent_it(unpack, saved):
    folder, bot = unpack(saved, is_archive=False)
    assert (files_in(folder)["my_bot.py"], entry_of(folder, bot)) == (SOURCE, "my_bot.py")


def test_one_files_name_loses_its_folders(unpack):
    folder, bot = unpack(SOURCE, is_archive=False, bot="../../shark.py:Mine")
    assert (files_in(folder)["shark.py"], entry_of(folder, bot)) == (SOURCE, "shark.py:Mine")


@pytest.mark.parametrize(
    ("content", "bot", "cause"),
    [
        (zip_of(FOLDER), "", "send it with `league submit --archive`"),
        (b"\x7fELF\0", "", "not a Python file"),
        (b"my_bot.py\r\n", "", "a file's name, not its text"),
        ("# 機器人".encode("big5"), "", "not UTF-8"),
        (SOURCE, "champion", "not a Python file"),
    ],
)
def test_slips_with_one_file_are_named(unpack, content, bot, cause):
    with pytest.raises(BadInput, match=cause):
        unpack(content, is_archive=False, bot=bot)
