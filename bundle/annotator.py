"""What the annotator's program runs."""

import sys

from surprise_annotator.ui.annotate.start import packet_window, welcome
from surprise_annotator.ui.kit.program import run_program

sys.exit(run_program(welcome, packet_window))
