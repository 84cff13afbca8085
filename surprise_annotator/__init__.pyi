from surprise_annotator.api import analyze as analyze
from surprise_annotator.api import plan as plan

__version__: str
