import sys

from signmine.cli import main

sys.exit(main())
