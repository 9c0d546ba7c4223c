"""The `league` commands that a host takes over SSH."""

from __future__ import annotations

import asyncio
import logging
import shutil
from pathlib import Path
from tempfile import mkdtemp

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import short_name
from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import make_private_folder
from nightmarket.net.admission.control import RateLimit
from nightmarket.net.protocol.plain_text import plain
from nightmarket.net.ssh.commands import Caller, CommandCall
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.members import jobs
from nightmarket.tournaments.league.members.admission import member_name
from nightmarket.tournaments.league.members.host_paths import without_host_paths
from nightmarket.tournaments.league.members.keys import Members, MembersFile
from nightmarket.tournaments.league.members.limits import HourlyLimit, WorkQueue
from nightmarket.tournaments.league.members.receiving import Uploads
from nightmarket.tournaments.league.members.requests import (
    HELP,
    HelpRequest,
    LogsRequest,
    ResultsRequest,
    SubmitRequest,
    parse_request,
)
from nightmarket.tournaments.league.members.upload import Upload, unpack_upload
from nightmarket.tournaments.league.members.worker_pool import Workers
from nightmarket.tournaments.sandbox.availability import require_sandbox

log = logging.getLogger(__name__)

READINGS_AT_ONCE = 2
REFUSALS_LOGGED_A_SECOND = 1


class MemberCommands:
    word = "league"

    def __init__(self, home: LeagueHome) -> None:
        league, limits = home.league, home.league.limits
        anchors = [short_name(anchor) for anchor in league.anchors if not parse_bot(anchor).settings]
        self._home = home
        self._members_file = None if league.members is None else MembersFile(league.members, anchors)
        self._uploads = Uploads(limits.upload_mb)
        self._unpacked = home.folder / "uploads"
        self._hourly = HourlyLimit(home.folder / "submission-times.json", limits.submissions_an_hour)
        self._checks = WorkQueue(limits.checks_at_once, "submission")
        self._readings = WorkQueue(READINGS_AT_ONCE, "command")
        self._workers = Workers()
        self._tasks: set[asyncio.Task[int]] = set()
        self._refusals_logged = RateLimit(burst_seconds=20)
        self._member_count = 0
        self._why_closed: str | None = None

    async def open(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self._unpacked, ignore_errors=True)  # what a killed host left
        members = await self._members()
        self._member_count = 0 if members is None else len(members.names())
        try:
            await asyncio.to_thread(require_sandbox)
        except BadInput as error:
            self._why_closed = str(error)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._workers.close()

    def greeting(self, ssh_line: str) -> list[str]:
        league = self._home.league
        start = f"League {league.tournament.name}:"
        if not ssh_line:
            return [f"{start} nobody can submit here, since SSH is off."]
        if league.members is None:
            return [f'{start} nobody can submit here until {league.file.name} has members = "members.keys".']
        if self._why_closed is not None:
            return [f"{start} nobody can submit here: {self._why_closed}"]
        return [
            f"{start} members listed in {league.members}: {self._member_count}. They submit with:",
            f"  {ssh_line} league submit < my_bot.py",
        ]

    async def is_member(self, caller: Caller) -> bool:
        members = await self._members()
        return members is not None and members.name_of(caller) is not None

    async def run(self, call: CommandCall) -> int:
        try:
            request = parse_request(call.line)
        except BadInput as error:
            call.say(f"nightmarket: {error}\n\n{HELP}", err=True)
            return 2
        try:
            match request:
                case HelpRequest():
                    call.say(f"{HELP}\n\n{await self._introduction(call.caller)}")
                    return 0
                case SubmitRequest():
                    return await self._submit(call, request)
                case _:
                    return await self._read(call, request)
        except BadInput as error:
            return self._refuse(call, error)

    async def _members(self) -> Members | None:
        return None if self._members_file is None else await asyncio.to_thread(self._members_file.read)

    async def _name(self, caller: Caller) -> str:
        return member_name(await self._members(), caller)

    async def _introduction(self, caller: Caller) -> str:
        league = self._home.league.tournament
        about = f"The league {league.name} plays {league.game} with {league.players} seats"
        try:
            return f"{about}. You are {await self._name(caller)}."
        except BadInput as error:
            return f"{about}, but {error}"

    def _refuse(self, call: CommandCall, error: BadInput) -> int:
        call.say(f"nightmarket: {without_host_paths(str(error), self._home)}", err=True)
        return 2

    async def _read(self, call: CommandCall, request: ResultsRequest | LogsRequest) -> int:
        name = await self._name(call.caller)
        with self._readings.place(name):
            async with self._readings.turn:
                if isinstance(request, ResultsRequest):
                    call.say(await self._workers.call(jobs.results, self._home, request.as_json))
                else:
                    call.say(await self._workers.call(jobs.own_logs, self._home, name, request.games, request.version))
        return 0

    async def _submit(self, call: CommandCall, request: SubmitRequest) -> int:
        who = "someone with no key" if call.caller.key is None else call.caller.key.get_fingerprint()
        try:
            who = name = await self._name(call.caller)
            self._checks.check_room(name)
            await asyncio.to_thread(self._hourly.check, name)
            upload = Upload(await self._uploads.receive(call, name), request.is_archive, request.bot)
        except BadInput as error:
            self._log_refusal(who, call, error)
            raise
        # A whole upload is checked even if its sender hangs up, so that they need not wonder how far it got.
        task = asyncio.create_task(self._enter(call, name, upload))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(task)

    async def _enter(self, call: CommandCall, name: str, upload: Upload) -> int:
        try:
            with self._checks.place(name):
                if self._checks.turn.locked():
                    call.say("Received. Waiting for other members' checks to end.", err=True)
                async with self._checks.turn:
                    verdict = await self._check(call, name, upload)
        except BadInput as error:
            self._log_refusal(name, call, error)
            return self._refuse(call, error)
        log.info("%s, from %s, submitted %s", name, call.caller.address, verdict.summary)
        call.say(verdict.text)
        return 0 if verdict.has_passed else 1

    async def _check(self, call: CommandCall, name: str, upload: Upload) -> jobs.MemberVerdict:
        if await self._name(call.caller) != name:
            raise BadInput("the list of members changed while you waited; submit again")
        try:
            await self._workers.call(require_sandbox)
        except BadInput as error:
            log.error("Nobody can submit: %s", error)
            raise BadInput(
                "this host cannot run bots safely, so it takes none; its log tells the organiser why"
            ) from None
        await asyncio.to_thread(self._hourly.check, name)
        folder = await asyncio.to_thread(self._new_folder)
        try:
            start, bot = await self._workers.call(unpack_upload, upload, folder, self._home.league.limits)
            await asyncio.to_thread(self._hourly.count, name)
            call.say(f"Checking {name}'s bot…", err=True)
            return await self._workers.call(jobs.check, self._home, name, bot, start)
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    def _new_folder(self) -> Path:
        make_private_folder(self._unpacked)
        return Path(mkdtemp(dir=self._unpacked))

    def _log_refusal(self, who: str, call: CommandCall, error: BadInput) -> None:
        if self._refusals_logged.take(REFUSALS_LOGGED_A_SECOND):  # since anybody can cause one
            why = plain(str(error).partition("\n")[0])[:300]
            log.info("A submission by %s, from %s, was refused: %s", who, call.caller.address, why)
