"""Check what the bot sent against Discord's OpenAPI description, which is not part of this repository."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

DESCRIPTION = Path(__file__).resolve().parents[3] / "shared/data/discord/openapi.json"
AVAILABLE = DESCRIPTION.is_file()


def check_requests(requests):
    """Raise AssertionError at the first request that Discord would refuse; return how many bodies passed.

    Takes (method, path, body) triples or simcord's `env.http_requests`. For a request without a body,
    only the route is checked.
    """
    checked = 0
    for request in requests:
        method, path, body = (
            (request.method, request.path, request.json) if hasattr(request, "json") else request
        )
        validator = _validator(method.lower(), _template(method.lower(), path))
        if validator is None or body is None:
            continue
        if faults := [fault for error in validator.iter_errors(_normalise(body)) for fault in _causes(error)]:
            # A wrong JSON type is usually just a union's other alternative, so any other fault says more.
            faults = [fault for fault in faults if fault.validator != "type"] or faults
            lines = sorted({f"{fault.json_path}: {_shorten(fault.message)}" for fault in faults})
            raise AssertionError("\n  ".join([f"{method} {path} breaks Discord's schema:", *lines[:3]]))
        checked += 1
    return checked


@cache
def _description():
    return json.loads(DESCRIPTION.read_bytes())


@cache
def _routes(method):
    """(pattern, template) pairs, the most literal first, so that `@original` beats `{message_id}`."""
    templates = [template for template, methods in _description()["paths"].items() if method in methods]
    templates.sort(key=lambda template: template.count("{"))
    return [(re.compile(re.sub(r"{\w+}", "[^/]+", template)), template) for template in templates]


def _template(method, path):
    for pattern, template in _routes(method):
        if pattern.fullmatch(path):
            return template
    raise AssertionError(f"Discord has no route {method.upper()} {path}")


@cache
def _validator(method, template):
    content = _description()["paths"][template][method].get("requestBody", {}).get("content", {})
    if "application/json" not in content:
        return None
    schema = content["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": _description()["components"]})


def _normalise(value, key=None):
    """A copy without the two ways in which discord.py differs from the description but Discord accepts."""
    if key == "attachments" and value:
        return [{**attachment, "id": str(attachment["id"])} for attachment in value]
    if key == "default_member_permissions" and value is not None:
        return int(value)
    if isinstance(value, dict):
        return {name: _normalise(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_normalise(item) for item in value]
    return value


def _causes(error):
    """The faults under a union, leaving out the alternatives that are for another `type` or for null."""
    ruled_out = {
        fault.relative_schema_path[0]
        for fault in error.context
        if list(fault.relative_path) == ["type"] or (not fault.relative_path and fault.validator == "type")
    }
    faults = [fault for fault in error.context if fault.relative_schema_path[0] not in ruled_out]
    return [cause for fault in faults for cause in _causes(fault)] or [error]


def _shorten(message):
    return message if len(message) < 160 else f"{message[:80]} ... {message[-60:]}"
