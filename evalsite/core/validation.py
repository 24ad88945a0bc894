"""Checking the versioned formats with pydantic, so that each error names its key."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from evalsite.core.errors import InputError

_EXPECTED = {
    "bool": "true or false, without quotation marks",
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "decimal": "a number",
    "string": "text, in quotation marks",
    "tuple": "a list, in [ ]",
    "list": "a list, in [ ]",
    "dict": "a table of keys",
    "model": "a table of keys",
    "dataclass": "a table of keys",
}

MAX_TOML_LENGTH = 5_000_000
MAX_KEY_PARTS = 20
MAX_JSON_VALUES = 1_000_000
# tomllib's memory grows with the square of a dotted key's length.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(
    rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}\.[ \t]*+){{{MAX_KEY_PARTS},}}+{_KEY_PART}[=\]]"
    rf"|(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}\.[ \t]*+){{1000}}"
)


def parse_toml(text: str) -> dict[str, Any]:
    """As `tomllib.loads`, within limits. Use it `within` the file's name."""
    if len(text) > MAX_TOML_LENGTH:
        raise InputError(f"it is past the limit of {MAX_TOML_LENGTH:,} characters.")
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"line {line}: a key is past the limit of {MAX_KEY_PARTS} parts.")
    return tomllib.loads(text)


def parse_json(text: str, max_values: int = MAX_JSON_VALUES) -> Any:
    """As `json.loads`, within a limit. Each `{}` of a file takes thirty times its size."""
    if sum(map(text.count, ",[{")) > max_values:
        raise InputError(f"it is past the limit of {max_values:,} values.")
    return json.loads(text)


def storable(value: Any) -> str:
    """As text, without what no database stores."""
    return str(value or "").replace("\0", "").encode(errors="replace").decode()


def _only_storable(text: str) -> str:
    if storable(text) != text:
        raise ValueError("it holds a null character or half of a surrogate pair")
    return text


Text = Annotated[str, AfterValidator(_only_storable)]
Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]


class Fault(InputError):
    """What is wrong at one key. A form can show the `cause` beside the field of that `path`."""

    def __init__(self, path: list[str], cause: str) -> None:
        cause = f"{cause.rstrip('.')}."
        super().__init__(f"{'.'.join(path)}: {cause}" if path else cause)
        self.path, self.cause = path, cause


class Model(BaseModel):
    """Unchangeable, and with no key but its own."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys(cls, data: Any, validate: Any) -> Any:
        """Names a wrong key before all else but a wrong version, with those to choose from."""
        try:
            return validate(data)
        except ValidationError as error:
            own = [(e["type"], e["loc"][0]) for e in error.errors() if len(e["loc"]) == 1]
            unknown = [str(key) for kind, key in own if kind == "extra_forbidden"]
            if not unknown or ("value_error", "version") in own:
                raise
            cause = f"there is no such key. Choose from {', '.join(cls.model_fields)}"
            raise Fault(unknown[:1], cause) from error

    @classmethod
    def read(cls, data: Any) -> Self:
        """Raises a Fault for the first thing that is wrong."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _fault(error.errors()[0], data) from error

    def changed(self, **changes: Any) -> Self:
        return self.read({name: getattr(self, name) for name in type(self).model_fields} | changes)


def whole(lowest: int, highest: int) -> Any:
    return Field(strict=True, ge=lowest, le=highest)


def matching(pattern: str, wanted: str) -> Any:
    """As pydantic's `pattern`, with a message in words."""

    def matches(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"it must be {wanted}")
        return text

    return AfterValidator(matches)


FilledText = Annotated[Text, matching(r"(?s)\s*\S.*", "a text that is not empty")]


def up_to(newest: int) -> Any:
    """The type of a format's `version`, which comes first so that it is checked first."""

    def known(number: int) -> int:
        if number > newest:
            raise ValueError(f"{number} is for a newer Evalsite. This one reads up to {newest}")
        return number

    return Annotated[int, Field(strict=True, ge=1), AfterValidator(known)]


@contextmanager
def at(*path: str) -> Iterator[None]:
    """For what is checked after the validation: an error here is one of this key."""
    try:
        yield
    except Fault as error:
        raise Fault([*path, *error.path], error.cause) from error
    except InputError as error:
        raise Fault(list(path), str(error)) from error


@contextmanager
def within(name: str) -> Iterator[None]:
    """Puts a file's name before each message, and turns a parser's error into one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not TOML: {error}.") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not JSON: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply.") from error
    except ValueError as error:
        if "integer string conversion" not in str(error):
            raise
        raise InputError(f"{name} holds a number with too many digits.") from error


def _fault(error: Mapping[str, Any], data: Any) -> Fault:
    path, cause = _path(error["loc"], data), error["msg"].replace("Input should", "it must")
    raised, (kind, _, problem) = error.get("ctx", {}).get("error"), error["type"].partition("_")
    if isinstance(raised, Fault):
        path, cause = path + raised.path, raised.cause
    elif raised:
        cause = str(raised)
    elif error["type"] == "unexpected_keyword_argument":
        cause = "there is no such key"
    elif error["type"] == "missing":
        cause = "it is missing"
    elif error["type"] == "too_long":
        cause = f"it can have at most {error['ctx']['max_length']:,} entries"
    elif kind in _EXPECTED and problem in ("type", "parsing", "from_float", "number"):
        cause = f"it must be {_EXPECTED[kind]}"
    return Fault(path, cause[:1].lower() + cause[1:])


def _path(location: tuple[int | str, ...], data: Any) -> list[str]:
    """As the file spells it: a table's entries by their names, and a list's counted from 1."""
    path = []
    for part in location:
        if isinstance(part, int) and isinstance(data, dict) and part < len(data):
            part = list(data)[part]
        path.append(str(part + 1) if isinstance(part, int) else part)
        try:
            data = data[part]
        except (LookupError, TypeError):
            data = None
    return path
