"""Whom an HTTPS connection trusts: the usual authorities, the system's, and those of `network.ca_file`."""

import ssl
from functools import cache

import httpx

from workstation.core.errors import SettingsError


@cache
def certificates(ca_file: str) -> ssl.SSLContext:
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            raise SettingsError(
                f"network.ca_file, {ca_file}, cannot be read as certificates.", "Give a PEM file's full path."
            ) from error
        # From Python 3.13 on, a company's own authority would be refused for a missing extension.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
