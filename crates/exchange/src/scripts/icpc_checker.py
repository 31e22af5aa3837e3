# A judge runs: checker input answer feedback_dir/ < output
import sys
from pathlib import Path

from compare import ACCEPTED, compare

VERDICT: str = compare(Path(sys.argv[1]).read_bytes(), Path(sys.argv[2]).read_bytes(), sys.stdin.buffer.read())
Path(sys.argv[3], "judgemessage.txt").write_text(VERDICT + "\n")
sys.exit(42 if VERDICT == ACCEPTED else 43)
