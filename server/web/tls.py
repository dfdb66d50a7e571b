"""Chooses the certificate that a browser is shown, which is the server's own unless the club has one."""

import logging
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from cryptography import x509

from tabletop import InputError
from tabletop.files.text import read_small_file
from vision.network.certificates import CAMERAS_NAME, Certificate


@dataclass(frozen=True)
class ClubCertificate:
    context: ssl.SSLContext
    host_name: str | None
    """The name that it was issued for, which links then use."""

    @classmethod
    def read(cls, path: Path, key_path: Path | None = None) -> Self:
        """Raises `InputError` unless the files hold a certificate and its key."""
        pem = b"\n".join(read_small_file(each) for each in (path, key_path) if each)
        try:
            context = Certificate(pem).server_context()
            extensions = (each.value for each in x509.load_pem_x509_certificate(pem).extensions)
        except (OSError, ValueError):
            raise InputError(
                f"{path} is not a certificate with its private key. Give both in PEM form and with no "
                "password, either in that one file or with the key in --certificate-key."
            ) from None
        listed = (each for each in extensions if isinstance(each, x509.SubjectAlternativeName))
        names = (name for each in listed for name in each.get_values_for_type(x509.DNSName))
        return cls(context, next((name for name in names if "*" not in name), None))


def tls_context(own: Certificate, club: ClubCertificate | None) -> ssl.SSLContext | None:
    """Returns None if there is no room to load the certificate. This computer can then still get in."""
    try:
        context = own.server_context()
    except OSError as error:
        logging.getLogger(__name__).warning("Phones cannot sign in until the disk has room (%s).", error)
        return None

    def choose(connection: Any, name: str | None, _: object) -> None:
        if club and name != CAMERAS_NAME:
            connection.context = club.context

    context.sni_callback = choose
    return context
