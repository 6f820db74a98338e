import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECRE = os.path.abspath(os.environ.get("RECRE", ROOT / "target/debug/recre"))
