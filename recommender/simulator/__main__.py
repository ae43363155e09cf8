import sys

from recommender.simulator.cli import main

sys.exit(main(sys.argv[1:]))
