site_name: Rollbook
site_description: StarCluster and Trek to the Stars, with exact odds and dice that roll in the page.
# Moving between pages keeps Python running only if this is the book's real address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
copyright: An unofficial book. The games are their designers’; the words and the House rules are ours.

hooks: [hooks/events.py]

extra:
  generator: false
  rollbook:
    rules: docs/cookbook/rules

extra_css: [assets/book.css]

theme:
  name: material
  font: false # No request leaves the book.
  colour: "#0b6673"
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.instant
    - navigation.tabs

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - smarty: { smart_dashes: false }
  - toc: { toc_depth: 2 }

validation:
  anchors: warn

nav:
  - Home: index.md
  - StarCluster:
      - starcluster/index.md
      - starcluster/characters.md
      - starcluster/sheet.md
      - Tasks:
          - starcluster/tasks.md
          - starcluster/starperc.md
          - starcluster/starpool.md
          - starcluster/star20.md
          - starcluster/starkarma.md
          - starcluster/trek-dice.md
      - starcluster/wounds.md
      - starcluster/fights.md
      - starcluster/advancement.md
      - starcluster/magic.md
      - starcluster/vehicles.md
      - starcluster/compare.md
      - starcluster/how-it-plays.md
      - starcluster/house-rules.md
  - Trek to the Stars:
      - trek/index.md
      - trek/roll.md
      - trek/characters.md
      - trek/play.md
      - trek/sheet.md
      - trek/referee.md
      - trek/odds.md
      - trek/house-rules.md
  - At the table:
      - table/index.md
      - table/calculator.md
      - table/new-plug-in.md
      - table/log.md
      - table/print.md
  - Cookbook:
      - cookbook/index.md
      - cookbook/pools.md
      - cookbook/exploding.md
      - cookbook/opposed.md
      - cookbook/loops.md
      - cookbook/cards.md
      - cookbook/generator.md
      - cookbook/bestiary.md
      - cookbook/sheet.md
  - Manual:
      - manual/index.md
      - Start here:
          - manual/tutorial.md
          - manual/existing-book.md
          - manual/obsidian.md
          - manual/anydice.md
      - Rules:
          - manual/rules.md
          - manual/best-play.md
          - manual/notation.md
          - manual/rollers.md
          - manual/data.md
          - manual/sheets.md
          - manual/testing.md
          - manual/plug-ins.md
      - Pages:
          - manual/fences.md
          - manual/odds.md
          - manual/house-rules.md
          - manual/tables.md
          - manual/playground.md
      - The book:
          - manual/look.md
          - manual/language.md
          - manual/pdf.md
          - manual/publishing.md
          - manual/commands.md
      - Behind it:
          - manual/limits.md
          - manual/speed.md
          - manual/architecture.md
