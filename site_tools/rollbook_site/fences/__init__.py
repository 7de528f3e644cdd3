"""The Markdown extension. It knows nothing of MkDocs."""

from rollbook_site.fences.extension import RollbookExtension, without_fences
from rollbook_site.fences.page import Page

__all__ = ["Page", "RollbookExtension", "without_fences"]
