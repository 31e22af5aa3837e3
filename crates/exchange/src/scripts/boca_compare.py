# BOCA runs: compare team_output expected_output input
import sys
from pathlib import Path

from compare import ACCEPTED, SPACING, WRONG, compare

ACTUAL, EXPECTED, GIVEN = (Path(name).read_bytes() for name in sys.argv[1:4])
VERDICT: str = compare(GIVEN, EXPECTED, ACTUAL)
print(VERDICT)
sys.exit({ACCEPTED: 4, SPACING: 5, WRONG: 6}[VERDICT])
