import subprocess

import pytest
from support import RECRE


@pytest.fixture(scope="session", autouse=True)
def jupyter_folder(tmp_path_factory):
    """Installs the kernel for these tests alone, and keeps Jupyter out of the home folder."""
    folder = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in ["JUPYTER_DATA_DIR", "JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]:
            patch.setenv(name, str(folder))
        subprocess.run([RECRE, "kernel", "--install"], check=True)
        yield folder
