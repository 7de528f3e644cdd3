"""Finding the fences, tables and tagged lists in a page's lines, with the headings and text above each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

_MARGIN = r"(?P<margin>[ >]*)"
_MARKER = r"(?:[-+*:]|\d{1,9}[.)]) +"
_OPENING = re.compile(
    rf"{_MARGIN}(?P<marker>(?:{_MARKER})*)(?P<fence>`{{3,}}(?=[^`]*$)|~{{3,}}) *(?P<info>.*?) *$"
)
_HEADING = re.compile(r"[ >]*(#{1,6}) *(.*?)[ #]*$")
_UNDERLINE = re.compile(r"(=+|-+) *$")
_RULE = re.compile(rf"{_MARGIN}(?=.*\|)(?=.*-)[-|: ]+$")
_CONTAINER = re.compile(rf"[ >]*(?:{_MARKER}|!!!|\?\?\?|===|\[\^|<|///)")
_RAW = re.compile(
    r"(?i) {0,3}<(pre|script|style|textarea|div|details|section|table|center)\b(?![^>]*\bmarkdown\b)"
)
_UNREAD = (
    'It is inside <{0}>, where Markdown is not read. Write <{0} markdown="1">, and add md_in_html to '
    "markdown_extensions."
)
_BARRED = re.compile(r"[ >]*\|.*\w.*\| *$")
_NO_RULE = "It has no row of dashes under its headings, such as | - | - |, so Markdown does not draw it."
_SETTINGS = re.compile(r"(?is)[ >]*<!-- *rollbook\b:?(.*?)-->")
_TRAILER = re.compile(r"[ >]*(?:\^([\w-]+)|\{:.*\}) *$")
_ITEM = re.compile(r"(?P<margin>[ >]*)(?:[-+*]|\d{1,9}[.)]) +(?:\[.\] +)?(?P<text>\S.*)")
TAG = re.compile(r"(?:^[ >]*|\s)\^([A-Za-z0-9][\w-]*) *$")
"""The `^name` of a block, in Obsidian."""
_HTML_TABLE = re.compile(r"(?i)<(/?)table\b[^<>]*>")
_CELL = re.compile(r"(?:(`+).+?\1|\[\[[^\[\]]*\]\]|\\.|[^|])*")


@dataclass(frozen=True)
class Block:
    """Lines `start` to `end`. The first begins with `margin`, its indent and quotes, and a list's `marker`.

    `fence` is a fence's name and anything after it, and None for a table. `settings` is the text of a
    `<!-- rollbook: … -->` just above, and `anchor` is the `^name` that Obsidian puts below. A table in
    `html` starts at that `column` of its first line. One with a `fault` can be listed, but not read.
    """

    start: int
    end: int
    margin: str
    headings: tuple[str, ...]
    lead: str
    settings: str | None
    marker: str = ""
    fence: str | None = None
    is_closed: bool = True
    anchor: str = ""
    items: tuple[tuple[int, str], ...] = ()
    """Those of a list, each with its line."""
    html: str = ""
    column: int = 0
    fault: str = ""
    has_rule: bool = False

    def inner(self, lines: Sequence[str]) -> list[str]:
        """A fence's lines without their margin, or a table's."""
        margin = re.compile(rf"[ >]{{0,{len(self.margin) + len(self.marker)}}}")
        inside = lines[self.start : self.end] if self.fence is None else lines[self.start + 1 : self.end - 1]
        return [
            margin.sub("", line, count=1)
            for line in inside
            if self.fence is not None or not _TRAILER.match(line)
        ]


def cells(line: str) -> list[str]:
    """A pipe does not end a cell if it is escaped, in code or in a wiki link."""
    text = re.sub(r"(?<!\\)\|$", "", line.strip().removeprefix("|"))
    if not re.search(r"[`\\]|\[\[", text):
        return [" ".join(cell.split()) for cell in text.split("|")]
    found, at = [], 0
    while at <= len(text) and (cell := _CELL.match(text, at)):
        found.append(" ".join(cell[0].split()))
        at = cell.end() + 1
    return found


def blocks(lines: Sequence[str]) -> Iterator[Block]:
    headings: dict[int, str] = {}
    lead: list[str] = []
    settings = None
    raw = ""
    at = html_end = read_to = table_end = 0
    while at < len(lines):
        line = lines[at]
        if not line.strip(" >"):
            at += 1
            continue
        if at >= html_end and (opening := _RAW.match(line)):
            raw, html_end = opening[1].lower(), _html_end(lines, at, opening[1])
        is_list = at >= max(read_to, html_end) and _ITEM.match(line)
        if "|" in line or "```" in line or "~~~" in line or "<" in line or is_list:
            above = tuple(text for _, text in sorted(headings.items(), reverse=True))
            here = Block(at, at + 1, "", above, " ".join(" ".join(lead).split()), settings)
            is_code = at < html_end and raw in ("pre", "script", "style", "textarea")
            block = _fence(lines, here) or (None if is_code else _table(lines, here))
            if block and block.fence is None and at < html_end:
                block = replace(block, fault=_UNREAD.format(raw))
            if is_list and not block:
                read_to, block = _list(lines, here)
            if block:
                yield block
                if not (block.items and block.fault):  # It may hold fences.
                    at, lead, settings = block.end, [], None
                    continue
            for block in () if is_code else _html_tables(lines, here, at < html_end):
                yield block
                read_to, lead, settings = max(read_to, block.end), [], None
                table_end = block.end
        end = _passed_over(lines, at)
        if said := _SETTINGS.match("\n".join(lines[at:end])):
            settings = said[1].strip()
        elif heading := _heading(lines, at):
            headings = {level: text for level, text in headings.items() if level < heading[0]} | dict(
                [heading]
            )
            lead = []
        elif end == at + 1 > table_end and re.search(r"\w", re.sub("<.*?>", "", line)):
            is_new = not (at and lines[at - 1].strip(" >"))
            lead = [*([] if is_new else lead[-4:]), line.strip(" >")]
            settings = None
        at = end


def _heading(lines: Sequence[str], at: int) -> tuple[int, str] | None:
    if hashed := _HEADING.match(lines[at]):
        return len(hashed[1]), " ".join(hashed[2].split())
    if at + 1 < len(lines) and _UNDERLINE.match(lines[at + 1]) and not (at and lines[at - 1].strip()):
        return 1 + lines[at + 1].startswith("-"), lines[at].strip()
    return None


def _passed_over(lines: Sequence[str], at: int) -> int:
    """Where a comment ends. Anything else is one line long."""
    line = lines[at]
    if "<!--" in line.rpartition("-->")[2] and line.lstrip(" >").startswith("<!--"):
        return 1 + next((end for end in range(at, len(lines)) if "-->" in lines[end]), at)
    return at + 1


def _fence(lines: Sequence[str], here: Block) -> Block | None:
    if not (opening := _OPENING.match(lines[here.start])):
        return None
    margin, marker, fence = opening["margin"], opening["marker"], opening["fence"]
    closing = re.compile(rf"[ >]{{0,{len(margin + marker) + 3}}}{fence}{fence[0]}* *$")
    end = next((at for at in range(here.start + 1, len(lines)) if closing.match(lines[at])), None)
    return replace(
        here,
        end=(end or here.start) + 1,
        margin=margin,
        marker=marker,
        fence=opening["info"].strip("{ .}").lower(),
        is_closed=end is not None,
    )


def _table(lines: Sequence[str], here: Block) -> Block | None:
    start = here.start
    rule = "|" in lines[start] and start + 1 < len(lines) and _RULE.match(lines[start + 1])
    if not rule and not (len(first := lines[start : start + 3]) == 3 and all(map(_BARRED.match, first))):
        return None
    if not rule and start + 3 < len(lines) and _RULE.match(lines[start + 3]):
        return None
    margin = re.split(r"[^ >]", lines[start], maxsplit=1)[0]
    if _is_code(lines, start, len(margin.rpartition(">")[2])):
        return None
    end, anchor = start + 2, ""
    while end < len(lines) and ((trailer := _TRAILER.match(lines[end])) or _is_row(lines[end], margin)):
        anchor = (trailer and trailer[1]) or anchor
        end += 1
    if end + 1 < len(lines) and not lines[end].strip(" >") and (below := _TRAILER.match(lines[end + 1])):
        end, anchor = end + 2, below[1] or anchor
    fault = "" if rule or anchor else _NO_RULE  # Dice Roller needs only the tag.
    return replace(here, end=end, margin=margin, anchor=anchor, fault=fault, has_rule=bool(rule))


def _list(lines: Sequence[str], here: Block) -> tuple[int, Block | None]:
    """Where a list ends, and the list itself if a tag is below it or at the end of its last item alone."""
    items: list[tuple[int, str]] = []
    margin, fault, end = re.split(r"[^ >]", lines[here.start], maxsplit=1)[0], "", here.start
    for at in range(here.start, len(lines)):
        line, item = lines[at], _ITEM.match(lines[at])
        if not line.strip(" >"):
            continue
        if TAG.match(line):
            end = at + 1
            break
        is_inside = line.startswith(f"{margin} ")
        if not item and not is_inside and (at > end or _HEADING.match(line)):
            break
        if item and not is_inside:
            items.append((at - here.start, item["text"].strip()))
        elif item or at > end:
            fault = "Some of its items hold lists or paragraphs, so it is not clear what one pick is."
        else:
            items[-1] = items[-1][0], f"{items[-1][1]} {line.strip(' >')}"
        end = at + 1
    tag = TAG.search(lines[end - 1])
    if not tag or (not TAG.match(lines[end - 1]) and any(TAG.search(text) for _, text in items[:-1])):
        return end, None
    if _is_code(lines, here.start, len(margin.rpartition(">")[2])):
        return end, None
    bare = tuple((at, TAG.sub("", text)) for at, text in items)
    return end, replace(here, end=end, margin=margin, anchor=tag[1], items=bare, fault=fault)


def _html_tables(lines: Sequence[str], here: Block, in_html: bool) -> Iterator[Block]:
    """Those that open on this line, outside code and comments."""
    line = lines[here.start]
    if not (first := _HTML_TABLE.search(line)) or re.search("`|<!--|<code", line[: first.start()]):
        return
    if not in_html and _is_code(lines, here.start, len(line) - len(line.lstrip())):
        return
    text = "\n".join(lines[here.start :])
    for opening in (found for found in _HTML_TABLE.finditer(line) if not found[1]):
        depth = 0
        for tag in _HTML_TABLE.finditer(text, opening.start()):
            if not (depth := depth + (-1 if tag[1] else 1)):
                html = text[opening.start() : tag.end()]
                yield replace(here, end=here.start + 1 + html.count("\n"), html=html, column=opening.start())
                break
        else:
            yield replace(here, html=opening[0], fault="It has no </table>.")
        here = replace(here, lead="", settings=None)


def _is_row(line: str, margin: str) -> bool:
    return (
        "|" in line
        and line.lstrip().startswith(">") == (">" in margin)
        and not re.match(r"[ >]*#+ (?! *\|)", line)
    )


def _is_code(lines: Sequence[str], start: int, indent: int) -> bool:
    """Indented text is code, unless it is the body of a list's item, an admonition or the like."""
    if indent < 4:
        return False
    for line in (lines[at] for at in reversed(range(start))):
        own = len(re.split(r"[^ >]", line, maxsplit=1)[0].rpartition(">")[2])
        if line.strip(" >") and own <= indent - 4:
            return not _CONTAINER.match(line) or own <= indent - 8
    return True


def _html_end(lines: Sequence[str], start: int, name: str) -> int:
    """Markdown leaves alone what is inside an HTML block, unless that has the `markdown` attribute."""
    depth = 0
    for at in range(start, len(lines)):
        slashes = re.findall(rf"(?i)<(/?){name}\b", lines[at])
        if (depth := depth + slashes.count("") - slashes.count("/")) <= 0:
            return at
    return len(lines)
