"""Templates write addresses from the site's root, and the base path is added as they compile.

It is a template's source that changes, so no text or HTML that it is given ever does.
"""

import re

from jinja2.ext import Extension

_ADDRESS = re.compile(
    r'(?P<opening>\s(?:href|src|action|formaction|data-(?:[a-z]+-)*address)=")'
    r"(?:(?=/)|\{\{(?P<expression>.*?)\}\})"
)


class BasePathExtension(Extension):
    """It needs the global `base_path` and the filter `prefixed`."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        """
        >>> from jinja2 import Environment
        >>> print(BasePathExtension(Environment()).preprocess('<a href="/feeds">', None))
        <a href="{{ base_path }}/feeds">
        """
        return _ADDRESS.sub(_with_base_path, source)


def _with_base_path(found: re.Match[str]) -> str:
    value = f"({found['expression']}) | prefixed(base_path)" if found["expression"] else "base_path"
    return found["opening"] + "{{ " + value + " }}"
