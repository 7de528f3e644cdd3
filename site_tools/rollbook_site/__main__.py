import sys

from rollbook_site.cli import main

sys.exit(main())
