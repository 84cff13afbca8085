"""What the lead's program runs. Under the name `surprise-annotator`, it is the commands."""

import sys
from pathlib import Path

if Path(sys.executable).stem.lower() == "surprise-annotator":
    from surprise_annotator.cli import main

    main()
else:
    from surprise_annotator.ui.kit.program import run_program
    from surprise_annotator.ui.opening import welcome, window_for

    sys.exit(run_program(welcome, window_for))
