import os
import ssl
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from spitref.web.server.certificate import certificate_for

HOME = ["192.0.2.7"]


def test_it_meets_apples_requirements(tmp_path):
    path = certificate_for(HOME, tmp_path)
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    extension = certificate.extensions.get_extension_for_class
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(825)
    assert certificate.signature_hash_algorithm.name == "sha256"
    assert ExtendedKeyUsageOID.SERVER_AUTH in extension(x509.ExtendedKeyUsage).value
    assert HOME[0] in [str(name.value) for name in extension(x509.SubjectAlternativeName).value]
    assert not extension(x509.BasicConstraints).value.ca


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_its_owner_can_read_the_key(tmp_path):
    assert certificate_for(HOME, tmp_path).stat().st_mode & 0o077 == 0


def test_it_is_kept_until_the_address_changes_or_it_is_damaged(tmp_path):
    path = certificate_for(HOME, tmp_path)
    first = path.read_bytes()
    assert certificate_for(HOME, tmp_path).read_bytes() == first
    assert certificate_for(["192.0.2.8"], tmp_path).read_bytes() != first
    path.write_bytes(first[:100])
    assert x509.load_pem_x509_certificate(certificate_for(HOME, tmp_path).read_bytes())
