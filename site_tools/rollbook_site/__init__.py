"""The host side of Rollbook: the Markdown extension, the browser bundle, the widgets and the command line."""
