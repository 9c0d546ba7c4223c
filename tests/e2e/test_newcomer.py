"""A stranger with only the stock SSH client learns a game, plays it, reviews it and comes back."""

import re

import asyncssh

from tests.e2e.programs import play_to_the_end

F2, RIGHT, DOWN, CTRL_Q = "\x1bOQ", "\x1b[C", "\x1b[B", "\x11"


def test_a_newcomer_learns_in_chinese_then_plays_advanced_pawnshop_and_reviews_it(terminal, host_process, tmp_path):
    key = tmp_path / "key"
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(key)
    key.chmod(0o600)
    ssh = host_process().ssh_command("-i", key, "-o", "SendEnv=LANG")
    visitor = terminal(ssh, LANG="zh_TW.UTF-8")
    visitor.wait_for("歡迎")
    visitor.type("\r")
    visitor.wait_for("第1步")
    for _press in range(400):
        if "正式玩一局" in visitor.text:
            break
        visitor.type("\r")
        visitor.read(5)
    visitor.wait_for("你贏了")
    visitor.type("q")

    visitor.wait_for("z English")
    visitor.type("z")
    visitor.wait_for("Play now")
    visitor.type("n")
    visitor.wait_for("Open the table")
    visitor.type(" 2\t \r")
    visitor.wait_for(r"The Time Pawnshop.*\+advanced.*\n.*Waiting for 1 more player")
    visitor.type("s")
    play_to_the_end(visitor)
    assert "Results" in visitor.text
    visitor.type("r")
    visitor.wait_for("Your review")
    visitor.wait_for("costliest|clear mistake")

    visitor.type(F2 + DOWN + RIGHT)
    visitor.wait_for(r"\[Light\]")
    visitor.type(CTRL_Q)
    assert visitor.wait_for_exit() == 0
    again = terminal(ssh, LANG="zh_TW.UTF-8")
    again.wait_for("Welcome to Night Market")
    assert "New here?" not in again.text
    again.type(F2)
    again.wait_for(r"\[Light\]")
    assert re.search(r"\[English\]", again.text)
