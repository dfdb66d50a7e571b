"""Makes and keeps the server's own TLS certificate, by whose key further cameras also know it."""

import contextlib
import hashlib
import ipaddress
import logging
import socket
import ssl
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tabletop import InputError
from tabletop.files.saving import save, set_aside

FILE_NAME = "certificate.pem"
CAMERAS_NAME = "foretop-cameras"
"""A node asks for this name, so that it is shown the server's own certificate and never a club's."""

_LIFE = timedelta(days=820)  # Apple's devices refuse more than 825.
_EARLIEST = datetime(2026, 12, 1, tzinfo=UTC)  # A Pi that has never been online may say 1970.
_HOTSPOT_ADDRESS = "10.42.0.1"
_PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Certificate:
    pem: bytes
    """The private key and the certificate together."""

    @classmethod
    def kept_in(cls, folder: Path, addresses: Iterable[str] = ()) -> Self:
        """Returns the folder's certificate, made if there is none. One that has expired keeps its key."""
        path, key = folder / FILE_NAME, None
        try:
            key, kept = _parts(pem := path.read_bytes())
            if datetime.now(UTC) < kept.not_valid_after_utc:
                return cls(pem)
        except FileNotFoundError:
            pass
        except (OSError, TypeError, ValueError, UnsupportedAlgorithm):
            logging.getLogger(__name__).warning("%s Phones will warn once more.", set_aside(path))
        pem = _self_signed(key or ec.generate_private_key(ec.SECP256R1()), addresses)
        # On a full disk the server must still start.
        with contextlib.suppress(InputError):
            save(path, pem, 0o600)
        return cls(pem)

    @property
    def key_hash(self) -> str:
        return _hash_of(x509.load_pem_x509_certificate(self.pem).public_key())

    def server_context(self) -> ssl.SSLContext:
        """Raises `OSError`, which an `SSLError` is too."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.TemporaryDirectory(prefix="foretop-") as folder:
            (path := Path(folder, FILE_NAME)).write_bytes(self.pem)
            context.load_cert_chain(path, password="")
        return context


def _parts(pem: bytes) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key, certificate = serialization.load_pem_private_key(pem, None), x509.load_pem_x509_certificate(pem)
    if not isinstance(key, ec.EllipticCurvePrivateKey) or key.public_key() != certificate.public_key():
        raise ValueError("the key is not this certificate's")
    return key, certificate


def _self_signed(key: ec.EllipticCurvePrivateKey, addresses: Iterable[str]) -> bytes:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Foretop")])
    host = socket.gethostname().partition(".")[0]
    hosts = ["localhost", *[f"{host}.local"] * host.isascii()]
    numbers = map(ipaddress.ip_address, dict.fromkeys(["127.0.0.1", _HOTSPOT_ADDRESS, *addresses]))
    begins = max(datetime.now(UTC), _EARLIEST) - timedelta(days=2)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), begins, begins + _LIFE
        )
        .add_extension(
            x509.SubjectAlternativeName([*map(x509.DNSName, hosts), *map(x509.IPAddress, numbers)]), False
        )
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(_PEM)


def _hash_of(key: PublicKeyTypes) -> str:
    plain = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return hashlib.sha256(plain).hexdigest()


def pinned_context(is_trusted: Callable[[str], bool]) -> ssl.SSLContext:
    """Returns a client's context that goes by the hash of the server's key alone, and never by a date."""

    class Socket(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            shown = x509.load_der_x509_certificate(self.getpeercert(binary_form=True) or b"")
            if not is_trusted(_hash_of(shown.public_key())):
                self.close()
                raise ssl.SSLCertVerificationError("The server's key is not the one that was paired with.")

    class Context(ssl.SSLContext):
        sslsocket_class = Socket

        def wrap_socket(self, sock: socket.socket, *_: Any, **options: Any) -> ssl.SSLSocket:
            options["server_hostname"] = CAMERAS_NAME
            return super().wrap_socket(sock, **options)

    context = Context(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
