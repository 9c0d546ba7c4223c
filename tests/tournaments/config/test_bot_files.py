from nightmarket.tournaments.config.bot_files import find_bot_files
from nightmarket.tournaments.config.definition import Entrant

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFakeFakeFakeFakeFakeFakeFakeFakeFakeFakeFake ann\n"


def test_the_organisers_files_are_no_bots_even_in_its_folder(tmp_path):
    own = {
        "bot.toml": 'bot = "main.py"',
        "main.py": f"'''\n{KEY}'''",
        "weights.toml": 'game = "merchants"\ngreed = 0.4',
        "words.keys": "up down",
    }
    organisers = {
        "cup.toml": 'Game = "merchants"\nseed = 7\nEntrants = "submissions/*"',
        "autumn.toml": 'game = "merchants"\nmembers = "class.txt"\n[limits]\nfiles = 3',
        "bare.toml": 'game = "merchants"\nmove-ms = 50',
        "class.txt": f"# the class\n\nrestrict {KEY}",
    }
    for name, text in (own | organisers).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "marked.keys").write_text(KEY, "utf-8-sig")
    (tmp_path / "wide.keys").write_text(KEY, "utf-16")
    assert {file.name for file in find_bot_files(tmp_path, Entrant("mine", bot="."))} == own.keys()
