import sys
from pathlib import Path

from . import BuildError, compiler
from .assets import bundled, module_groups
from .build import build, configuration
from .cache import prune

try:
    groups = module_groups(configuration()["on_demand"], compiler.library())
    build(Path(sys.argv[1]), {name: bundled(name, files) for name, files in groups.items()})
except BuildError as error:
    sys.exit(str(error))
prune()
