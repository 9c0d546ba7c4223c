import ifaddr
import pytest

from nightmarket.net.addresses import listening_addresses
from nightmarket.net.host_process import HostAddresses
from nightmarket.net.host_service import _greeting


def adapter(name, *addresses):
    ips = [ifaddr.IP((text, 0, 0), 64, name) if ":" in text else ifaddr.IP(text, 24, name) for text in addresses]
    return ifaddr.Adapter(name, name, ips)


LOOPBACK = adapter("lo", "127.0.0.1", "::1")
BOTH = [LOOPBACK, adapter("docker0", "172.17.0.1", "fd17::1"), adapter("eth0", "192.168.1.20", "fe80::20", "fd00::20")]


@pytest.mark.parametrize(
    ("adapters", "bind", "expected"),
    [
        (BOTH, None, ["192.168.1.20", "172.17.0.1"]),
        (BOTH, "0.0.0.0", ["192.168.1.20", "172.17.0.1"]),
        (BOTH, "::", ["fd00::20", "fd17::1"]),
        (BOTH, "fd00::20", ["fd00::20"]),
        ([LOOPBACK, adapter("eth0", "192.168.1.20", "fe80::20")], "::", ["::1"]),
        ([LOOPBACK, adapter("eth0", "fd00::20")], None, ["fd00::20"]),
        ([LOOPBACK, adapter("eth0", "fd00::20")], "0.0.0.0", ["127.0.0.1"]),
        ([LOOPBACK], None, ["127.0.0.1"]),
    ],
)
def test_a_host_gives_only_addresses_that_it_listens_on(monkeypatch, adapters, bind, expected):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert listening_addresses(bind) == expected


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "192.168.1.20"])
async def test_people_elsewhere_are_not_sent_to_an_address_that_works_only_here(venue, address):
    greeting = _greeting(HostAddresses("id", [address], 7420, 2222, "SHA256:x"), venue.host, None)
    is_loopback = address != "192.168.1.20"
    assert not any(address in line for line in greeting.splitlines() if "ssh://" in line)
    assert ("Only this machine can connect" in greeting) == is_loopback
    assert ("ssh://play@HOST:2222" in greeting) != is_loopback


def test_an_ipv6_address_is_quoted_for_pasting():
    assert HostAddresses("id", ["::1"], 7421).join_line() == "nightmarket join '[::1]:7421'"
