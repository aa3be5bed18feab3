"""Private addresses, tested with made-up DNS answers. Nothing here opens a connection."""

import asyncio

import pytest

from mynews.errors import SetupError
from mynews.sources.fetch import FetchError
from mynews.sources.fetch.addresses import PublicResolver


class Answers:
    def __init__(self, *addresses):
        self.addresses = addresses

    async def resolve(self, host, port, family):
        return [{"host": address} for address in self.addresses]


def resolve(host, *addresses, allow=(), port=80):
    answers = asyncio.run(PublicResolver(allow, Answers(*addresses)).resolve(host, port))
    return [answer["host"] for answer in answers]


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", "0", "0.0.0.0"),
        *("10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.100"),
        *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1"),
        *(
            "ff02::1",
            "::ffff:127.0.0.1",
            "::ffff:a00:1",
            "::7f00:1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_a_private_address_is_refused_in_any_spelling(host):
    with pytest.raises(FetchError, match="MYNEWS_FETCH_ALLOW"):
        PublicResolver([], Answers()).check_literal(host, 80)
    with pytest.raises(FetchError, match=r"add harbour\.example to"):
        resolve("harbour.example", host)


@pytest.mark.parametrize("address", ["11.1.2.3", "2600::1", "::ffff:11.1.2.3", "64:ff9b::b01:203"])
def test_only_the_public_answers_of_a_name_are_used(address):
    assert resolve("harbour.example", "10.0.0.1", address) == [address]


@pytest.mark.parametrize("entry", ["nas.local", " NAS.local. ", "nas.local:80", "10.0.0.5"])
def test_a_host_is_allowed_by_name_or_address(entry):
    assert resolve("nas.local", "10.0.0.5", allow=[entry]) == ["10.0.0.5"]


@pytest.mark.parametrize("entry", ["local", "nas.local:8080", "10.0.0.6", "[::1]", ""])
def test_allowing_one_host_allows_no_other(entry):
    with pytest.raises(FetchError):
        resolve("nas.local", "10.0.0.5", allow=[entry])


def test_a_setting_that_names_no_host_is_refused():
    with pytest.raises(SetupError, match="takes hosts"):
        PublicResolver(["10.0.0.0/8"], Answers())
