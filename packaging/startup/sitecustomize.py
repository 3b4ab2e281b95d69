"""`pentad run` puts this on Python's path, so that threadpoolctl knows Pentad in a script that does not.

Python imports the first module of this name when it starts. This one hands on to the one that it hides, and leaves
sys.path as it would have been. It does nothing more until the program imports threadpoolctl.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

HERE = os.path.dirname(__file__)


def register_controller() -> None:
    if "pentad_threadpoolctl" in sys.modules:
        return
    sys.path.append(HERE)
    try:
        import pentad_threadpoolctl  # noqa: F401
    except Exception:
        pass  # with a threadpoolctl before 3.1, the script runs as it would without Pentad
    finally:
        sys.path.remove(HERE)


class ThreadpoolctlFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name) if name == "threadpoolctl" else None
        if spec is None or not hasattr(spec.loader, "exec_module"):
            return None
        execute = getattr(spec.loader, "exec_module")

        def execute_and_register(module: object) -> None:
            execute(module)
            if getattr(module, "__name__") == name:  # the loader of an archive serves all of its modules
                register_controller()

        setattr(spec.loader, "exec_module", execute_and_register)
        return spec


sys.path[:] = [entry for entry in sys.path if entry != HERE]
sys.meta_path.insert(sys.meta_path.index(PathFinder), ThreadpoolctlFinder())

this_module = sys.modules.pop(__name__)
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    if error.name != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, this_module)
