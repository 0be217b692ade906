"""This computer's addresses on the home network, and QR codes that lead to them."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr
import segno
from flask import Response

# Home routers nearly always hand out the first; containers and VPNs favour the others.
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))


def lan_addresses() -> list[str]:
    """The addresses a phone might reach, the likeliest first."""
    found = {
        IPv4Address(address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4
    }
    usable = sorted(a for a in found if not (a.is_loopback or a.is_link_local))
    return [str(a) for a in sorted(usable, key=lambda a: [a not in n for n in _HOME_NETWORKS])]


def qr_response(link: str) -> Response:
    """`link` as an SVG picture, black on white in either theme, as scanners need."""
    drawing = segno.make(link, error="m").svg_inline(light="#fff", border=3, omitsize=True)
    drawing = drawing.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return Response(drawing, mimetype="image/svg+xml")
