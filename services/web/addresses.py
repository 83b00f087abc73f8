"""Telling the public internet from this computer, its network and its cloud's own services."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from services.web.settings import WebError

Resolver = Callable[[str], Sequence[str]]

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Ranges that some Pythons call global, and Azure's host services, which have a public address.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))


def look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise WebError(f"{host} was not found.", "Check the address and the network.") from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # Each of these is an IPv4 address in another's clothes.
        translated = IPv4Address(int(address) & 0xFFFF_FFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        return address in _GLOBAL_UNICAST and address.is_global
    reserved = address.is_multicast or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not reserved


def public_addresses(host: str, resolve: Resolver) -> Sequence[str]:
    """The host's addresses, if every one is public."""
    name = host.rstrip(".").lower()
    local = name == "localhost" or name.endswith((".localhost", ".local", ".internal"))
    addresses = [] if local else _literal(name) or resolve(host)
    if not addresses or not all(is_public(ip_address(address)) for address in addresses):
        raise WebError(
            f"{host} is a private address, which is not downloaded from.",
            "Save the file yourself, or add its host to SPECDESK_INTRANET_HOSTS.",
        )
    return addresses


def _literal(host: str) -> list[str]:
    """Also in the old spellings, such as 2130706433 and 0x7f.1."""
    try:
        return [str(ip_address(host) if ":" in host else IPv4Address(socket.inet_aton(host)))]
    except (OSError, ValueError):
        return []
