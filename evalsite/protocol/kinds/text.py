"""Free text, such as a comment. It has no score."""

from typing import ClassVar

from pydantic import StrictBool

from evalsite.protocol.question import Question


class FreeText(Question):
    kind: str = "text"
    required: StrictBool = False

    longest: ClassVar[int] = 5000
    sample = 'text = "Any comment?"'
    widget = """
<textarea name="{{ question.name }}" rows="2" maxlength="{{ question.longest }}" dir="auto"
  aria-label="{{ question.text }}"{{ question.required|yesno:" required," }}>
{{ chosen }}</textarea>"""

    def parse(self, typed: str, output: str | None = None) -> str:
        text = with_line_feeds(typed)
        if len(text) > self.longest:
            raise self.refusal(typed, f"at most {self.longest:,} characters long")
        return text

    def summary(self) -> str:
        return "in their own words"

    def meets(self, answer: str, expected: str) -> bool:
        """A right answer holds the expected words."""
        return expected.casefold() in answer.casefold()


def with_line_feeds(typed: str) -> str:
    """The text exactly as typed, except for its line ends, which a browser sends as CR LF."""
    return typed.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


KIND = FreeText
