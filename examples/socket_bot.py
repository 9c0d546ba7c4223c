"""A whole bot with only a socket and msgpack, to port to any language. docs/bots/protocol.md explains the frames.

python socket_bot.py HOST:PORT          open a table against built-in bots
python socket_bot.py HOST:PORT TABLE    join that table
python socket_bot.py --stdio            play on standard input and output, as a tournament's `command`

Plain TCP is not encrypted, so it goes only to this machine and local networks, unless you add --allow-plain-tcp.
"""

import random
import socket
import sys
from io import BufferedIOBase
from ipaddress import ip_address, ip_network
from typing import Any, BinaryIO

import msgpack

Stream = BinaryIO | BufferedIOBase
NEW_TABLE = {"type": "create", "game": "merchants", "players": 3, "bots": ["steady", "steady"]}
LOCAL = "127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 ::1 fc00::/7 fe80::/10"


def decide(view: dict[str, Any], legal: list[str], rng: random.Random) -> str:
    """Your strategy goes here. This one never challenges, and keeps its batches short."""
    for quiet in ("pass", "stop"):
        if quiet in legal:
            return quiet
    return rng.choice(legal)


def send(sink: Stream, frame: dict[str, Any]) -> None:
    body = msgpack.packb(frame)
    sink.write(len(body).to_bytes(4, "big") + body)
    sink.flush()


def receive(source: Stream) -> Any:
    """The next frame, or None once the host has gone."""
    length = int.from_bytes(source.read(4), "big")
    body = source.read(length)
    return msgpack.unpackb(body) if body and len(body) == length else None


def play(source: Stream, sink: Stream, sit_down: dict[str, Any] | None) -> None:
    """Play one game at the table that `sit_down` asks for or, without it, all of a tournament's games."""
    send(sink, {"type": "hello", "protocol": 1, "name": "socket-bot", "kind": "bot", "any_name": True})
    rng = random.Random()
    while (frame := receive(source)) is not None:
        kind = frame["type"]
        if kind == "welcome" and sit_down:
            send(sink, sit_down)
        elif kind == "joined":
            print(f"At table {frame['table']}.", flush=True)
        elif kind == "start":
            rng.seed(frame["seed"])
        elif kind == "ask":
            move = decide(frame["view"], frame["legal"], rng)
            send(sink, {"type": "move", "table": frame["table"], "ask": frame["ask"], "move": move})
        elif kind == "result" and sit_down:
            print(f"Finished in place {frame['places'][frame['seat']]} of {len(frame['places'])}.")
            return
        elif kind == "error":
            print(f"Refused: {frame['message']}", file=sys.stderr)
            if sit_down:
                sys.exit(2)
        elif kind == "done":
            return
    if sit_down:
        sys.exit("The host closed the connection.")


def connect(host: str, port: int, anywhere: bool) -> socket.socket:
    failure = OSError(
        f"it is not on a local network. `nightmarket bot run` takes ssh://play@{host}:2222, "
        f"and `ssh -s -p 2222 bot@{host.strip('[]')} nightmarket` carries the frames of any bot."
    )
    for *_, (address, *_) in socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM):
        if anywhere or any(ip_address(address) in ip_network(network) for network in LOCAL.split()):
            try:
                return socket.create_connection((str(address), port))
            except OSError as error:
                failure = error
    raise failure


def main(arguments: list[str]) -> None:
    if arguments == ["--stdio"]:
        play(sys.stdin.buffer, sys.stdout.buffer, None)
        return
    anywhere = "--allow-plain-tcp" in arguments
    arguments = [argument for argument in arguments if argument != "--allow-plain-tcp"]
    host, _, port = arguments[0].rpartition(":") if arguments else ("", "", "")
    if not host or not port.isdecimal() or len(arguments) > 2:
        sys.exit(__doc__)
    sit_down = {"type": "join", "table": arguments[1]} if len(arguments) == 2 else NEW_TABLE
    try:
        with connect(host, int(port), anywhere) as link, link.makefile("rwb") as stream:
            play(stream, stream, sit_down)
    except OSError as error:
        sys.exit(f"No connection to {arguments[0]}: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
