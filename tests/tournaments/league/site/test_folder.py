import json
import os
import stat

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.league.site import folder as site_folder
from nightmarket.tournaments.league.site.folder import FILE_LIST, write_site

MONDAY = {"games/a.json": b"a", "entrants/1.html": b"ann", "entrants/2.html": b"bo", "index.html": b"Monday"}
TUESDAY = {"entrants/1.html": b"ann 2", "entrants/3.html": b"cy", "index.html": b"Tuesday"}


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != FILE_LIST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_site_replaces_the_last_even_in_a_moved_folder_and_leaves_other_files(tmp_path):
    write_site(tmp_path / "old", MONDAY, "secret")
    site = (tmp_path / "old").rename(tmp_path / "www")
    others = {"CNAME": b"club.example", "entrants/rules.html": b"ours", "entrants/copy.html": b"bo", ".nojekyll": b""}
    for name, content in others.items():
        (site / name).write_bytes(content)
    assert write_site(site, TUESDAY, "secret") == []
    assert held(site) == TUESDAY | others
    assert not (site / "games").exists()


@pytest.mark.parametrize("name", ["index.html", "entrants/1.html", "entrants/3.html"])
def test_an_edited_or_strange_file_in_the_way_stops_everything(tmp_path, name):
    write_site(tmp_path, MONDAY, "secret")
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(BadInput, match=f"{name} is not an unedited part.*nothing was written"):
        write_site(tmp_path, TUESDAY, "secret")
    assert held(tmp_path) == MONDAY | {name: b"mine"}


def test_a_stale_page_that_was_edited_is_kept_and_named(tmp_path):
    write_site(tmp_path, MONDAY, "secret")
    (tmp_path / "entrants/2.html").write_bytes(b"mine")
    assert write_site(tmp_path, TUESDAY, "secret") == [tmp_path / "entrants/2.html"]
    assert held(tmp_path) == TUESDAY | {"entrants/2.html": b"mine"}


def test_another_leagues_site_is_not_replaced(tmp_path):
    write_site(tmp_path, MONDAY, "secret")
    with pytest.raises(BadInput, match=r"index\.html is not an unedited part"):
        write_site(tmp_path, TUESDAY, "another")
    assert held(tmp_path) == MONDAY


@pytest.mark.parametrize("name", ["index.html", "entrants"])
def test_nothing_is_written_through_a_link(tmp_path, name):
    write_site(site := tmp_path / "www", MONDAY, "secret")
    (site / name).symlink_to((site / name).rename(tmp_path / name))
    before = held(tmp_path)
    with pytest.raises(BadInput, match="nothing was written"):
        write_site(site, TUESDAY, "secret")
    assert held(tmp_path) == before


def test_the_list_of_files_cannot_name_one_outside_the_site(tmp_path):
    write_site(site := tmp_path / "www", MONDAY, "secret")
    (outside := tmp_path / "kept.html").write_bytes(b"bo")
    listed = json.loads((site / FILE_LIST).read_text())
    listed["digests"] |= dict.fromkeys(["../kept.html", str(outside)], listed["digests"]["entrants/2.html"])
    (site / FILE_LIST).write_text(json.dumps(listed))
    write_site(site, TUESDAY, "secret")
    assert outside.exists()


@pytest.mark.parametrize("content", [b"", b"\xff", b'{"version": 2, "digests": {}}'])
def test_a_list_that_cannot_be_read_is_refused(tmp_path, content):
    write_site(tmp_path, MONDAY, "secret")
    (tmp_path / FILE_LIST).write_bytes(content)
    with pytest.raises(BadInput, match="damaged or from a later release"):
        write_site(tmp_path, TUESDAY, "secret")
    assert held(tmp_path) == MONDAY


@pytest.mark.parametrize("writes", range(len(TUESDAY) + 2))
def test_a_full_disk_at_any_point_leaves_a_site_that_can_be_replaced(tmp_path, monkeypatch, writes):
    write_site(tmp_path, MONDAY, "secret")
    real, left = site_folder.write_whole, [None] * writes

    def write_whole(*arguments, **how):
        if not left:
            raise OSError(28, "No space left on device")
        left.pop()
        real(*arguments, **how)

    with monkeypatch.context() as patch, pytest.raises(BadInput, match="cannot publish there: No space"):
        patch.setattr(site_folder, "write_whole", write_whole)
        write_site(tmp_path, TUESDAY, "secret")
    write_site(tmp_path, {"index.html": b"Wednesday"}, "secret")
    assert held(tmp_path) == {"index.html": b"Wednesday"}


def test_a_web_server_can_read_it_whatever_the_umask(tmp_path):
    before = os.umask(0o077)
    try:
        write_site(tmp_path / "www/league", MONDAY, "secret")
    finally:
        os.umask(before)
    paths = [path for path in tmp_path.rglob("*") if path.name != FILE_LIST]
    assert {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths} == {(True, 0o755), (False, 0o644)}
