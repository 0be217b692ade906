"""The laptop's own TLS certificate. Browsers give their camera only to pages served with one."""

import ipaddress
import os
import tempfile
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from spitref.errors import SpitrefError

_LIFE = timedelta(days=397)
"""iOS refuses more than 825 days, and Apple holds public certificates to 398."""
_CLOCK_SLACK = timedelta(days=1)
"""A phone's clock may be behind the laptop's."""
_RENEW_BEFORE = timedelta(days=7)


def certificate_for(addresses: Iterable[str], folder: Path) -> Path:
    """One PEM file with the key and certificate, which only its owner can read.

    It is kept while it serves, because each new one brings the phone's warning back.
    """
    path = folder / "phone-certificate.pem"
    wanted = {ipaddress.ip_address(address) for address in (*addresses, "127.0.0.1")}
    names = [x509.DNSName("localhost"), *map(x509.IPAddress, sorted(wanted, key=str))]
    if not _serves(path, names):
        try:
            _write_privately(path, _make(names))
        except OSError as error:
            raise SpitrefError(f"Cannot save the certificate in {folder}: {error}") from error
    return path


def _serves(path: Path, names: list[x509.GeneralName]) -> bool:
    try:
        pem = path.read_bytes()
        serialization.load_pem_private_key(pem, None)
        certificate = x509.load_pem_x509_certificate(pem)
        listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, TypeError, x509.ExtensionNotFound):
        return False
    now = datetime.now(UTC)
    fresh = certificate.not_valid_before_utc < now < certificate.not_valid_after_utc - _RENEW_BEFORE
    return fresh and all(name in listed for name in names)


def _make(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "spitref")])
    start = datetime.now(UTC) - _CLOCK_SLACK
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        # Should someone install it as trusted, it can still vouch for no other site.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(serialization.Encoding.PEM)


def _write_privately(path: Path, pem: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(handle, "wb") as file:
        file.write(pem)
    Path(draft).replace(path)
