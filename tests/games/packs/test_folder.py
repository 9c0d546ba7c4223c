"""The packs in the data folder."""

import asyncio
import threading
from pathlib import Path

import pytest

from nightmarket.games.catalogue import house_pack_text, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.packs import folder as folders
from nightmarket.games.packs.folder import PackFolder, find_pack


def put(data, file, pack_id="club", game="pawnshop", count="8"):
    """A copy of the house pack, with `count` for the first count of 8."""
    text = house_pack_text(game).replace('"house"', f'"{pack_id}"').replace("count = 8", f"count = {count}", 1)
    path = data / "packs" / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


async def read(folder):
    await folder.refresh()
    return folder.library().names()["pawnshop"], {each.path.name: each.mistakes for each in folder.broken}


async def test_a_broken_pack_costs_the_others_nothing(tmp_path):
    put(tmp_path, "a.toml", "a", count="-1")
    put(tmp_path, "CLUB.TOML")
    for backup in ("club.toml~", ".#club.toml", "#club.toml#", "club.toml.bak", "._club.toml", "notes.txt"):
        put(tmp_path, backup, count="'?'")
    put(tmp_path, "notepad.toml.txt", "notepad")
    (tmp_path / "packs/folder.toml").mkdir()
    names, broken = await read(PackFolder(tmp_path))
    assert names == ["house", "club"]
    assert set(broken) == {"a.toml", "notepad.toml.txt", "folder.toml"}
    assert "items, id 'lamp': count: must be" in broken["a.toml"]


async def test_of_two_files_with_one_id_the_one_named_after_it_is_offered(tmp_path):
    put(tmp_path, "club copy.toml", count="7")
    put(tmp_path, "club.toml")
    put(tmp_path, "same.toml")
    folder = PackFolder(tmp_path)
    names, broken = await read(folder)
    assert (names, folder.found[0].path.name) == (["house", "club"], "club.toml")
    assert broken == {"club copy.toml": "id: club.toml goes by 'club' too; give each its own id"}


async def test_nothing_takes_the_place_of_the_house_pack_or_of_a_given_one(tmp_path):
    put(tmp_path, "unchanged.toml", "house")
    put(tmp_path, "edited.toml", "house", count="7")
    put(tmp_path, "club.toml", count="7")
    given = make_setup("pawnshop", pack=make_setup("pawnshop").pack.content | {"id": "club"}).pack
    folder = PackFolder(tmp_path, [given])
    names, broken = await read(folder)
    assert (names, list(broken)) == (["club", "house", "custom"], ["club.toml"])
    assert folder.library().setup("pawnshop", None, (), "house").has_house_pack()


async def test_changes_are_followed_and_only_they_are_checked(tmp_path, monkeypatch):
    folder = PackFolder(tmp_path)
    assert await read(folder) == (["house"], {})
    path = put(tmp_path, "club.toml", count="-1")
    assert (await read(folder))[0] == ["house"]
    put(tmp_path, "club.toml")
    assert await read(folder) == (["house", "club"], {})
    monkeypatch.setattr(folders, "load_pack", None)
    assert await read(folder) == (["house", "club"], {})
    path.unlink()
    assert await read(folder) == (["house"], {})


async def test_the_event_loop_goes_on_while_a_pack_is_checked(tmp_path, monkeypatch):
    put(tmp_path, "club.toml")
    loop, went_on = asyncio.get_running_loop(), threading.Event()

    def wait_for_the_loop(path):
        loop.call_soon_threadsafe(went_on.set)
        raise ValueError(went_on.wait(10))

    monkeypatch.setattr(folders, "load_pack", wait_for_the_loop)
    assert (await read(PackFolder(tmp_path)))[1] == {"club.toml": "the game cannot be played with it: ValueError(True)"}


async def test_files_past_the_limit_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    for name in "abc":
        put(tmp_path, f"{name}.toml", name)
    names, broken = await read(PackFolder(tmp_path))
    assert (names, list(broken)) == (["house", "a"], ["b.toml"])


def test_a_command_finds_a_pack_by_its_id_or_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    broken, other = put(tmp_path, "one.toml", count="-1"), put(tmp_path, "two.toml", game="merchants")
    assert find_pack(Path("Club"), tmp_path, "pawnshop") == broken
    assert find_pack(Path("two.toml"), tmp_path) == other
    with pytest.raises(BadInput, match=r"one\.toml and two\.toml"):
        find_pack(Path("club"), tmp_path)
    with pytest.raises(BadInput, match=r"did you mean club\?"):
        find_pack(Path("clubb"), tmp_path)
    other.write_text("```")
    with pytest.raises(BadInput, match=r"no id can be read from two\.toml"):
        find_pack(Path("other"), tmp_path)
    (tmp_path / "club").touch()
    assert find_pack(Path("club"), tmp_path) == Path("club")
