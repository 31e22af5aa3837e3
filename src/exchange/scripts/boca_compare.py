# BOCA runs: compare team_output expected_output input
import sys
from pathlib import Path

from compare import ACCEPTED, SPACING, WRONG, compare

VERDICT: str = compare(Path(sys.argv[2]).read_bytes(), Path(sys.argv[1]).read_bytes())
print(VERDICT)
sys.exit({ACCEPTED: 4, SPACING: 5, WRONG: 6}[VERDICT])
