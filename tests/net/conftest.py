import pytest

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.net.admission.settings import HostSettings, Limits
from nightmarket.net.host import Host
from nightmarket.net.host.storage.store import HostStore
from tests.net.clients import Client


class Venue:
    """Hosts on loopback, and clients of the latest one."""

    def __init__(self):
        self.hosts, self.clients = [], []

    async def open(self, bots=None, path=None, settings=None, league=None, **limits):
        self.host = Host(bots or HostedBots(), (), HostStore(path), settings or HostSettings(Limits(**limits)), league)
        self.hosts.append(self.host)
        self.port = await self.host.listen("127.0.0.1", 0)
        return self

    async def stranger(self):
        self.clients.append(await Client.open(self.port))
        return self.clients[-1]

    async def player(self, name, **keys):
        return await (await self.stranger()).hello(name, **keys)

    async def again(self, client, **keys):
        """The same player on a new connection."""
        return await self.player("", token=client.welcome["token"], **keys)

    async def three_seated(self, options=None, **keys):
        """Three clients at a game that has started, in seat order."""
        clients = [await self.player(name, **keys) for name in ("ann", "bo", "cy")]
        table = await clients[0].create(**options or {})
        for client in clients[1:]:
            await client.join(table)
        for client in clients:
            client.start = await client.expect("start")
        return sorted(clients, key=lambda client: client.start["seat"])


@pytest.fixture
async def venue():
    venue = await Venue().open()
    yield venue
    for client in venue.clients:
        client.close()
    for host in venue.hosts:
        await host.close()
