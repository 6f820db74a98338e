"""The wheel, in an environment of its own outside the checkout."""

import os
import subprocess
import sys
import venv

import pytest
from jupyter_client.manager import KernelManager
from support import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="the release workflow tries the wheel there")
def test_the_wheel_brings_the_command_and_the_kernel(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "maturin", "build", "--compression-level=1", "--out", tmp_path], cwd=ROOT, check=True)
    home = tmp_path / "an environment"
    venv.create(home, with_pip=True)
    subprocess.run([home / "bin/python", "-m", "pip", "install", "--no-index", *tmp_path.glob("*.whl")], check=True)
    monkeypatch.chdir(tmp_path)
    for command in [[home / "bin/recre"], [home / "bin/python", "-m", "recre"]]:
        assert subprocess.check_output([*command, "-e", "count(queens(8))"]) == b"92\n"

    # As if Jupyter were installed there too, and started without that environment on the PATH.
    monkeypatch.setenv("JUPYTER_PATH", str(home / "share/jupyter"))
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setattr(sys, "executable", str(home / "bin/python"))
    manager = KernelManager(kernel_name="rec")
    assert manager.kernel_spec.resource_dir.startswith(str(home))
    manager.start_kernel()
    client = manager.client()
    try:
        client.wait_for_ready(30)
        assert client.execute("check 1 + 1 == 2", reply=True, timeout=30)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
