site_name: "My game"
# Moving between pages keeps Python running only if this is the book's real address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false # No request leaves the book.
  features: [navigation.instant]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }

plugins: [search, rollbook]

markdown_extensions: [admonition, pymdownx.highlight, pymdownx.superfences]
