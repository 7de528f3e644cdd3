"""The MkDocs events. Installed, this folder is the package `rollbook_mkdocs`."""
